"""Putting cases to an implementation, one JSON line each way, and judging its answers."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from typing import Final

from hornbook._conformance.asking import GIVEN_UP, Implementation, UnsupportedError, case_problems
from hornbook._conformance.cases import Case, Edition, read_folder
from hornbook._conformance.levels import all_levels, has_levels, is_optional
from hornbook._conformance.report import CaseResult, ConformanceReport, LevelResult, Outcome
from hornbook._conformance.selection import Selection
from hornbook._conformance.sessions import session_problems
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.operations.door import Door

_NO_EXCUSE: Final[dict[Outcome, str]] = {
    "unsupported": "is unsupported",
    "skipped": "was skipped",
    "known_failure": "is a known failure",
}
"""Outcomes that a run tolerates, unless it requires a level that holds the case."""


def run_conformance(
    suite: str | None = None,
    *,
    folder: str | os.PathLike[str] | None = None,
    known_failures: Collection[str] = (),
) -> ConformanceReport:
    """Run conformance cases against Hornbook's own kernel, and return a report.

    It runs the named `suite`, or all of them. The cases come from `folder`, or by default from the
    suites that ship with Hornbook. `known_failures` names the cases that are expected to fail, each
    as `suite/id`. Raises `HornbookError` if a file cannot be read, or no file holds the suite.
    """
    cases, edition = read_folder(folder)
    selection = Selection(suite=suite, known_failures=frozenset(known_failures))
    selection.check(cases, edition)
    # A door of its own, since the sessions count live runs and the caller may have some.
    return report_on(case_results(cases, Door().call, selection), cases, edition)


def run_cases(
    cases: Iterable[Case], implementation: Implementation, known_failures: Collection[str] = ()
) -> ConformanceReport:
    selection = Selection(known_failures=known_failures)
    return ConformanceReport(tuple(case_results(cases, implementation, selection)))


def case_results(
    cases: Iterable[Case], implementation: Implementation, selection: Selection
) -> Iterator[CaseResult]:
    """A result for each case that is chosen or required, as it comes."""
    for case in cases:
        level = selection.level_requiring(case)
        if selection.chooses(case) and not selection.skips(case):
            result = _run_case(case, implementation, _failure_outcome(case, selection))
        elif selection.chooses(case) or level:
            result = _result(case, "skipped")
        else:
            continue
        if level and (excuse := _NO_EXCUSE.get(result.outcome)):
            problem = f"The level `{level.name}` requires this case, and it {excuse}."
            result = replace(result, outcome="failed", problems=(*result.problems, problem))
        yield result


def report_on(
    results: Iterable[CaseResult], cases: Sequence[Case], edition: Edition
) -> ConformanceReport:
    """`cases` is the whole edition, since a level is not reached by running a part of it."""
    results = tuple(results)
    passed = {result.name for result in results if result.outcome in ("passed", "unexpected_pass")}
    levels = []
    for level in all_levels().values() if has_levels(cases, edition) else ():
        if required := {case.name for case in cases if level.requires(case)}:
            levels.append(LevelResult(level.name, len(required & passed), len(required)))
    return ConformanceReport(results, edition, tuple(levels))


def _failure_outcome(case: Case, selection: Selection) -> Outcome:
    """An optional case fails the run only if it was asked for by its tag."""
    if case.name in selection.known_failures:
        return "known_failure"
    return "optional_failure" if is_optional(case) and not selection.tags else "failed"


def _run_case(case: Case, implementation: Implementation, failure: Outcome) -> CaseResult:
    try:
        problems = (session_problems if case.session else case_problems)(case, implementation)
    except UnsupportedError:
        return _result(case, "unsupported")
    except HornbookError as error:
        if error.code == GIVEN_UP:
            return _result(case, failure, [error.message])
        problems = [error.message]
    if problems:
        steps = [{k: v for k, v in asdict(step).items() if v is not None} for step in case.session]
        asked = {"session": steps} if steps else case.input
        return replace(_result(case, failure, problems), input=asked)
    return _result(case, "unexpected_pass" if failure == "known_failure" else "passed")


def _result(case: Case, outcome: Outcome, problems: Iterable[str] = ()) -> CaseResult:
    return CaseResult(
        case.suite,
        case.id,
        case.description,
        case.rules,
        outcome,
        tuple(problems),
        is_optional=is_optional(case),
    )
