"""`hornbook conformance`: run the suites and say where the answers differ."""

from typing import TYPE_CHECKING, Annotated, Final

import typer

from hornbook.cli.printing import complain, say, say_json

if TYPE_CHECKING:
    from hornbook.conformance import CaseResult, ConformanceReport, Outcome

_COUNTED_AS: Final["dict[Outcome, str]"] = {
    "passed": "passed",
    "failed": "failed",
    "known_failure": "failed as known",
    "unexpected_pass": "passed unexpectedly",
    "unsupported": "unsupported",
}


def conformance(
    suite: Annotated[str | None, typer.Argument(help="One suite to run. By default, all.")] = None,
    folder: Annotated[
        str | None,
        typer.Option(
            "--dir",
            metavar="FOLDER",
            help="Run this folder's suite files, not its subfolders', in place of Hornbook's.",
        ),
    ] = None,
    known_failures: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Cases that are expected to fail, one `suite/id` on each line."
        ),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print every case's outcome as JSON.")
    ] = False,
) -> None:
    """Run the conformance suites.

    Exits with 1 if a case fails, if a known failure passes, or if no case ran.
    """
    from hornbook.conformance import run_conformance
    from hornbook.conformance.cases import read_case_names

    known = [] if known_failures is None else read_case_names(known_failures)
    report = run_conformance(suite, folder=folder, known_failures=known)
    if as_json:
        say_json(report.to_json())
    else:
        _show(report)
    if not report.ran:
        cause = "every suite is unsupported" if report.cases else "none was found"
        complain(f"No case ran: {cause}.")
    if not report.passed:
        raise typer.Exit(1)


def _show(report: "ConformanceReport") -> None:
    for case in report.cases:
        _show_case(case)
    for suite, part in report.by_suite().items():
        say(f"{suite}: {_tally(part)}")
    if report.cases:
        say(f"\n{len(report.cases)} in all: {_tally(report)}")


def _show_case(case: "CaseResult") -> None:
    name = f"{case.suite}/{case.id}"
    if case.outcome == "failed":
        rules = f" ({', '.join(case.rules)})" if case.rules else ""
        lines = [f"FAIL {name}{rules}", case.description, *case.problems]
        say("\n  ".join(filter(None, lines)))
    elif case.outcome == "known_failure":
        say(f"KNOWN FAILURE {name}")
    elif case.outcome == "unexpected_pass":
        say(f"UNEXPECTED PASS {name}\n  Take it off the list of known failures.")


def _tally(report: "ConformanceReport") -> str:
    counts = {words: report.count(outcome) for outcome, words in _COUNTED_AS.items()}
    return ", ".join(f"{count} {words}" for words, count in counts.items() if count)
