"""`hornbook test`: cases through an agent, and each reply past a judge."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

import hornbook
from hornbook.cli import options, results
from hornbook.cli.printing import complain, say, say_json
from hornbook.cli.turns import TurnOptions, with_options
from hornbook_kernel.errors import bad_request

if TYPE_CHECKING:
    from hornbook import AgentTestReport


@with_options(TurnOptions)
def run_tests(
    turn: TurnOptions,
    cases: Annotated[
        str | None, typer.Argument(help="The test cases. To test a bare model, give only these.")
    ] = None,
    judge_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model that rates each reply.")
    ] = None,
    judge_component: Annotated[
        str | None, typer.Option(metavar="MANIFEST", help="A component to rate them instead.")
    ] = None,
    endpoint: Annotated[
        str | None,
        typer.Option(
            metavar="URL", help="Send the tested model's calls here, and not the judge's."
        ),
    ] = None,
    endpoint_key_env: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The variable that holds its key. By default none is sent."
        ),
    ] = None,
    endpoint_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model to test there.")
    ] = None,
    system: Annotated[
        str | None, typer.Option(metavar="TEXT", help="A bare model's instructions.")
    ] = None,
    concurrency: Annotated[
        int, typer.Option(metavar="N", min=1, max=25, help="How many cases run at once.")
    ] = 4,
    junit: Annotated[
        str | None, typer.Option(metavar="FILE", help="Also save the results as JUnit XML.")
    ] = None,
    html: Annotated[
        bool, typer.Option("--html", help="Also save the results as a page, and open it.")
    ] = False,
    out: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Where to save the page. By default a temporary file."),
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open the page.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Put test cases to an agent, and have a judge rate each reply.

    The judge is called at OPENAI_BASE_URL with OPENAI_API_KEY, and so is the agent unless
    --endpoint is given. Exits with 0 only if every case passes.
    """
    if cases is None and not (endpoint and endpoint_model):
        raise bad_request(
            "Give an agent and its cases, or cases with --endpoint and --endpoint-model."
        )
    if cases is not None and system is not None:
        raise bad_request("--system is for a bare model. An agent has its own instructions.")
    if (out is not None or no_open) and not html:
        raise bad_request("--out and --no-open are about the page, so add --html.")
    keywords = turn.keywords(
        judge_model=judge_model,
        judge_component=judge_component,
        system=system,
        concurrency=concurrency,
        model=endpoint_model,
    )
    if endpoint is not None:
        from hornbook.services import OpenAIChat

        # Never OPENAI_API_KEY by default: that is the judge's.
        chat = OpenAIChat(endpoint, options.token_from(endpoint_key_env) or "")
        keywords["services"]["chat"] = chat
    with _progress(quiet=as_json) as keywords["on_result"]:
        report = hornbook.run_agent_tests(cases and turn.file, cases or turn.file, **keywords)
    results.report_warnings(report.warnings)
    if as_json:
        say_json(report.to_json())
    else:
        say(f"\n{_totals(report)}")
    if junit:
        _save_junit(junit, report)
    if html:
        _save_page(out, report, may_open=not no_open)
    if report.failed or report.errors:
        raise typer.Exit(1)


@contextmanager
def _progress(quiet: bool) -> Iterator[Callable[[dict[str, Any], int], None]]:
    """A line for each result as it comes, above a bar that only a terminal shows."""
    from hornbook.cli.progress import progress_bar

    with progress_bar("Testing") as advance:

        def on_result(result: dict[str, Any], total: int) -> None:
            if not quiet:
                reason = f": {results.one_line(result['reason'])}" if result["reason"] else ""
                say(f"{result['verdict'].upper():5} {results.one_line(result['name'])}{reason}")
            advance(total)

        yield on_result


def _totals(report: "AgentTestReport") -> str:
    judge = report.to_json()["judge_model"] or report.to_json()["judge_component"]
    errors = results.counted(report.errors, "error")
    return f"{report.passed} passed, {report.failed} failed, {errors} (judge: {judge})."


def _save_junit(file: str, report: "AgentTestReport") -> None:
    from hornbook._files import write_atomically
    from hornbook.reports.junit import JUnitCase, junit_xml

    problems: dict[str, Any] = {"pass": None, "fail": "failure", "error": "error"}
    cases = (
        JUnitCase(
            "agent tests", r["name"], problems[r["verdict"]], r["reason"] or "", r["reply"] or ""
        )
        for r in report.results
    )
    write_atomically(file, junit_xml(cases))


def _save_page(file: str | None, report: "AgentTestReport", may_open: bool) -> None:
    import tempfile
    import webbrowser
    from pathlib import Path

    from hornbook._files import write_atomically
    from hornbook.reports.pages import render

    page = render(
        "agent_tests.html",
        title="Agent tests",
        report=report.to_json(),
        cases=report.cases,
        results={result["name"]: result for result in report.results},
    )
    # Only its owner can read a new temporary folder, and cases may hold learners' words.
    path = Path(tempfile.mkdtemp(prefix="hornbook-"), "tests.html") if file is None else Path(file)
    write_atomically(path, page.encode())
    # Standard output may be holding JSON.
    complain(f"Saved the page as {path}.")
    if may_open and sys.stdout.isatty():
        webbrowser.open(path.resolve().as_uri())
