"""`hornbook calibrate`: a judge's verdicts beside people's labels."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

import hornbook
from hornbook._cli import fetching, options, test_results
from hornbook._cli.printing import complain, say, say_json
from hornbook._cli.results import one_line, report_warnings
from hornbook_kernel.errors import HornbookError, bad_request

if TYPE_CHECKING:
    from hornbook.resources import RatedSet, Used


def calibrate(
    results: Annotated[
        str | None,
        typer.Argument(help="A file with the results that `hornbook test --json` printed."),
    ] = None,
    labels: Annotated[
        str | None,
        typer.Argument(
            help="A JSON file with your own verdicts: each case's name, and pass or fail."
        ),
    ] = None,
    rated_set: Annotated[
        str | None,
        typer.Option(
            "--set",
            metavar="RESOURCE",
            help="Check the judge against a public set of rated replies, in place of your own.",
        ),
    ] = None,
    judge_model: options.JudgeModel = None,
    judge_component: options.JudgeComponent = None,
    limit: fetching.Limit = None,
    dimension: fetching.Dimension = None,
    evaluator: fetching.Evaluator = None,
    concurrency: options.Concurrency = 4,
    resources_dir: options.ResourcesDir = None,
    accept_license: options.AcceptLicense = False,
    as_json: options.AsJson = False,
) -> None:
    """Compare a judge's verdicts with people's labels: your own, or a public set's.

    It reports their agreement and Cohen's kappa, which need at least 10 labelled cases. Exits
    with 0 however poor the agreement is.
    """
    from hornbook.resources import Choices

    choices = Choices(limit=limit, dimension=dimension, evaluator=evaluator)
    credit = []
    if rated_set is not None and results is None:
        if bool(judge_model) == bool(judge_component):
            raise bad_request("Name the judge to check: --judge-model or --judge-component.")
        fetcher = fetching.Fetcher(resources_dir, accept_license)
        used = fetcher.use("calibration-set", rated_set, choices)
        calibration = _calibrate_on_set(used, judge_model, judge_component, concurrency)
        credit = ["", f"Labelled by {used.made.people}.", *used.credit_lines()]
    elif results is None or labels is None or rated_set is not None:
        raise bad_request(
            "Give a file of test results and a file of labels, or name a public set with --set."
        )
    elif judge_model or judge_component or choices.given():
        raise bad_request(
            "These results already have verdicts. The flags for a judge can be used only with "
            "--set."
        )
    else:
        calibration = hornbook.calibrate_judge(results, labels)
    if as_json:
        say_json(calibration)
    else:
        say("\n".join([*_lines(calibration), *credit]))


def _calibrate_on_set(
    used: "Used[RatedSet]", model: str | None, component: str | None, concurrency: int
) -> dict[str, Any]:
    from hornbook._api.agent_tests import judge_replies

    rated = used.made
    complain(f"Judging {len(rated.cases)} replies from {used.about.name}.")
    with test_results.progress("Judging", quiet=True) as on_result:
        report = judge_replies(
            rated.cases,
            judge_model=model,
            judge_prompt=rated.judge if model else None,
            judge_component=component,
            concurrency=concurrency,
            on_result=on_result,
        )
    report_warnings(report.warnings)
    if reasons := [result["reason"] for result in report.results if result["verdict"] == "error"]:
        message = f"{len(reasons)} of {len(report.results)} got no verdict. {reasons[0]}"
        if not (report.passed or report.failed):
            raise HornbookError("judge_failed", message, 502)
        complain(message)
    credit, judged = used.credit(), report.to_json()
    return {
        **hornbook.calibrate_judge(judged, rated.labels),
        **{key: judged[key] for key in ("judge_prompt", "judge_component") if key in judged},
        "people": rated.people,
        "resource": credit.pop("id"),
        **credit,
        "results": report.results,
    }


def _lines(calibration: dict[str, Any]) -> Iterator[str]:
    judge = f" (judge: {name})" if (name := test_results.judge_of(calibration)) else ""
    yield f"{calibration['labelled']} labelled, {calibration['unlabelled']} not labelled{judge}."
    if calibration["unjudged"]:
        yield (
            "These have a label, but the judge gave no verdict: "
            f"{', '.join(map(one_line, calibration['unjudged']))}"
        )
    yield from ("", f"{'':14}{'judge: pass':>13}{'judge: fail':>13}")
    for person in ("pass", "fail"):
        row = calibration["confusion"][f"person_{person}"]
        yield f"{f'person: {person}':14}{row['judge_pass']:13}{row['judge_fail']:13}"
    yield ""
    if calibration["agreement"] is not None:
        kappa = "undefined" if calibration["kappa"] is None else calibration["kappa"]
        yield (
            "Agreement {agreement} (by chance {chance}), ".format_map(calibration)
            + f"kappa {kappa}."
        )
    yield calibration["note"]
    if calibration["disagreements"]:
        yield from ("", "Where they differ:")
    for case in calibration["disagreements"]:
        reason = f" {one_line(str(case['reason']))}" if case["reason"] else ""
        yield f"  {one_line(case['name'])}: person {case['person']}, judge {case['judge']}.{reason}"
