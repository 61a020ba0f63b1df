"""A test run's results: as they come, and saved as JUnit XML or as a page."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal

from hornbook._cli import results
from hornbook._cli.printing import complain, say

if TYPE_CHECKING:
    from hornbook import AgentTestReport


@contextmanager
def progress(label: str, quiet: bool) -> Iterator[Callable[[dict[str, Any], int], None]]:
    """A line for each result as it comes, above a bar that only a terminal shows."""
    from hornbook._cli.progress import progress_bar

    with progress_bar(label) as advance:

        def on_result(result: dict[str, Any], total: int) -> None:
            if not quiet:
                reason = f": {results.one_line(result['reason'])}" if result["reason"] else ""
                say(f"{result['verdict'].upper():5} {results.one_line(result['name'])}{reason}")
            advance(total)

        yield on_result


def totals(report: "AgentTestReport") -> str:
    judge, errors = judge_of(report.to_json()), results.counted(report.errors, "error")
    return f"{report.passed} passed, {report.failed} failed, {errors} (judge: {judge})."


def judge_of(result: dict[str, Any]) -> str:
    named = map(result.get, ("judge_model", "judge_prompt", "judge_component"))
    return " with ".join(filter(None, named))


def save_junit(file: str, report: "AgentTestReport") -> None:
    from hornbook._io.files import write_atomically
    from hornbook._pages.junit import JUnitCase, junit_xml

    problems: dict[str, Literal["failure", "error"] | None] = {
        "pass": None,
        "fail": "failure",
        "error": "error",
    }
    cases = (
        JUnitCase(
            "agent tests", r["name"], problems[r["verdict"]], r["reason"] or "", r["reply"] or ""
        )
        for r in report.results
    )
    write_atomically(file, junit_xml(cases))


def save_page(
    file: str | None, report: "AgentTestReport", credit: list[str], may_open: bool
) -> None:
    import tempfile
    import webbrowser
    from pathlib import Path

    from hornbook._io.files import write_atomically
    from hornbook._pages.pages import render

    page = render(
        "agent_tests.html",
        title="Agent tests",
        report=report.to_json(),
        cases=report.cases,
        credit=credit,
        results={result["name"]: result for result in report.results},
    )
    # Only its owner can read a new temporary folder, and cases may hold learners' words.
    path = Path(tempfile.mkdtemp(prefix="hornbook-"), "tests.html") if file is None else Path(file)
    write_atomically(path, page.encode())
    # Standard output may be holding JSON.
    complain(f"Saved the page as {path}.")
    if may_open and sys.stdout.isatty():
        webbrowser.open(path.resolve().as_uri())
