"""`hornbook calibrate`: a judge's verdicts beside a person's labels."""

from collections.abc import Iterator
from typing import Annotated, Any

import typer

import hornbook
from hornbook.cli import options
from hornbook.cli.printing import say, say_json
from hornbook.cli.results import one_line


def calibrate(
    results: Annotated[str, typer.Argument(help="What `hornbook test --json` printed.")],
    labels: Annotated[str, typer.Argument(help="JSON from each case's name to pass or fail.")],
    as_json: options.AsJson = False,
) -> None:
    """Compare a judge's verdicts with a person's labels.

    Gives their agreement and Cohen's kappa from 10 labelled cases. Exits with 0 whatever they are.
    """
    calibration = hornbook.calibrate_judge(results, labels)
    if as_json:
        say_json(calibration)
    else:
        say("\n".join(_lines(calibration)))


def _lines(calibration: dict[str, Any]) -> Iterator[str]:
    judge = f" (judge: {calibration['judge_model']})" if calibration["judge_model"] else ""
    yield f"{calibration['labelled']} labelled, {calibration['unlabelled']} not labelled{judge}."
    if calibration["unjudged"]:
        yield f"Labelled, with no verdict: {', '.join(map(one_line, calibration['unjudged']))}"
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
