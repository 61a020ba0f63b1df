"""Putting cases to an implementation, one JSON line each way, and judging its answers."""

import json
import os
import re
from collections.abc import Callable, Collection, Iterable
from importlib.resources import as_file, files
from pathlib import Path, PureWindowsPath
from typing import Final, TypeAlias

import hornbook_kernel
from hornbook._files import read_json, unreadable
from hornbook.conformance.cases import Case, read_cases
from hornbook.conformance.matching import differences, shown
from hornbook.conformance.report import CaseResult, ConformanceReport, Outcome
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.limits import ENVELOPE_NESTING
from hornbook_kernel.values import Fields, Map, parse_json

Implementation: TypeAlias = Callable[[str], str]
"""Answers one protocol line with another. A `HornbookError` fails that case alone."""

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
    with as_file(files("hornbook") / "suites") as bundled:
        cases = read_cases(bundled if folder is None else Path(os.path.realpath(folder)))
        return run_cases(_chosen(cases, suite), hornbook_kernel.call, known_failures)


def run_cases(
    cases: Iterable[Case], implementation: Implementation, known_failures: Collection[str] = ()
) -> ConformanceReport:
    known = frozenset(known_failures)
    return ConformanceReport(
        tuple(_run_case(case, implementation, case.name in known) for case in cases)
    )


def _chosen(cases: list[Case], suite: str | None) -> list[Case]:
    if suite is None:
        return cases
    suites = sorted({case.suite for case in cases})
    if suite not in suites:
        raise bad_request(f"There is no suite `{suite}`. Found: {', '.join(suites) or 'none'}.")
    return [case for case in cases if case.suite == suite]


def _run_case(case: Case, implementation: Implementation, known_to_fail: bool) -> CaseResult:
    def ended(outcome: Outcome, problems: Iterable[str] = ()) -> CaseResult:
        return CaseResult(
            case.suite, case.id, case.description, case.rules, outcome, tuple(problems)
        )

    try:
        answer = Fields(parse_json(implementation(_request(case)), ENVELOPE_NESTING), "answer")
        if answer.inner("error").value("code") == "unknown_operation":
            return ended("unsupported")
        problems = _problems(case, answer)
    except HornbookError as error:
        problems = [error.message]
    if problems:
        return ended("known_failure" if known_to_fail else "failed", problems)
    return ended("unexpected_pass" if known_to_fail else "passed")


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
        raise unreadable(name, "A case's `file` must lie under the suite folder's parent")
    others = {key: value for key, value in case.input.items() if key != "file"}
    return others | {"document": read_json(case.source.parent.parent / name)}


def _problems(case: Case, answer: Fields) -> list[str]:
    if answer.value("error") is None:
        return list(differences(case, answer.map("result")))
    error = answer.inner("error")
    code, message = error.text("code"), error.text("message", "")
    if code in _NO_OUTCOME or case.expect.get("error") is not True:
        return [f"unexpected error {code}: {shown(message)}"]
    return list(differences(case, {"error": True, "code": code, "text": message}))
