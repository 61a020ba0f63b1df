"""Putting cases to an implementation, one JSON line each way, and judging its answers."""

import json
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Final, TypeAlias

import hornbook_kernel
from hornbook._conformance.cases import Case, Edition, read_folder
from hornbook._conformance.levels import all_levels
from hornbook._conformance.matching import differences, format_value
from hornbook._conformance.report import CaseResult, ConformanceReport, LevelResult, Outcome
from hornbook._conformance.selection import Selection
from hornbook._io.files import read_json, unreadable_error
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import ENVELOPE_NESTING
from hornbook_kernel.values import Fields, Map, parse_json

Implementation: TypeAlias = Callable[[str], str]
"""Answers one protocol line with another. A `HornbookError` fails that case alone."""

GIVEN_UP: Final = "given_up"
"""The code of the error with which an implementation's driver declines to send a request."""

_NO_EXCUSE: Final[dict[Outcome, str]] = {
    "unsupported": "is unsupported",
    "skipped": "was skipped",
    "known_failure": "is a known failure",
}
"""Outcomes that a run tolerates, unless it requires a level that holds the case."""

_NO_OUTCOME: Final = ("bad_request", "internal_error")
"""Errors that say the operation was not carried out, which no case can expect."""

_TEXT_OR_INFINITY: Final = re.compile(r'("(?:[^"\\]++|\\.)*+")|Infinity')


def run_conformance(
    suite: str | None = None,
    *,
    folder: str | os.PathLike[str] | None = None,
    known_failures: Collection[str] = (),
) -> ConformanceReport:
    """Run one suite, or all, from a folder of suite files or from those that Hornbook ships.

    `known_failures` names the cases that are expected to fail, each as `suite/id`.
    Raises `HornbookError` if a file cannot be read or no file holds the suite.
    """
    cases, edition = read_folder(folder)
    selection = Selection(suite=suite, known_failures=frozenset(known_failures))
    selection.check(cases)
    return report_on(case_results(cases, hornbook_kernel.call, selection), cases, edition)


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
            result = _run_case(case, implementation, case.name in selection.known_failures)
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
    for level in all_levels().values():
        if required := {case.name for case in cases if level.requires(case)}:
            levels.append(LevelResult(level.name, len(required & passed), len(required)))
    return ConformanceReport(results, edition, tuple(levels))


def _run_case(case: Case, implementation: Implementation, known_to_fail: bool) -> CaseResult:
    failure: Outcome = "known_failure" if known_to_fail else "failed"
    try:
        answer = Fields(parse_json(implementation(_request(case)), ENVELOPE_NESTING), "answer")
        if answer.inner("error").value("code") == "unknown_operation":
            return _result(case, "unsupported")
        problems = _problems(case, answer)
    except HornbookError as error:
        if error.code == GIVEN_UP:
            return _result(case, failure, [error.message])
        problems = [error.message]
    if problems:
        return replace(_result(case, failure, problems), input=case.input)
    return _result(case, "unexpected_pass" if known_to_fail else "passed")


def _result(case: Case, outcome: Outcome, problems: Iterable[str] = ()) -> CaseResult:
    return CaseResult(case.suite, case.id, case.description, case.rules, outcome, tuple(problems))


def _request(case: Case) -> str:
    # Numbers keep their spelling where it matters: `1.0` and `-0.0` reach the
    # implementation as such, and one too big for a double stays too big.
    line = json.dumps({"op": case.suite, "input": _input(case)})
    if "Infinity" in line:
        return _TEXT_OR_INFINITY.sub(lambda found: found[1] or "1e999", line)
    return line


def _input(case: Case) -> Map:
    name = case.input.get("file")
    if not isinstance(name, str):
        return case.input
    # Windows has the widest idea of a separator and of an absolute path.
    if (written := PureWindowsPath(name)).anchor or ".." in written.parts:
        raise unreadable_error(name, "A case's `file` must lie under the suite folder's parent")
    others = {key: value for key, value in case.input.items() if key != "file"}
    return others | {"document": read_json(case.source.parent.parent / name)}


def _problems(case: Case, answer: Fields) -> list[str]:
    if answer.value("error") is None:
        return list(differences(case, answer.map("result")))
    if answer.value("result") is not None:
        return ["The answer has both a `result` and an `error`."]
    error = answer.inner("error")
    code, message = error.text("code"), error.text("message", "")
    if code in _NO_OUTCOME or case.expect.get("error") is not True:
        return [f"unexpected error {code}: {format_value(message)}"]
    return list(differences(case, {"error": True, "code": code, "text": message}))
