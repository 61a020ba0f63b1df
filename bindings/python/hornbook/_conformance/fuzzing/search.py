"""The hunt: grow an input, compare the port with the kernel, and shrink what differs."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import sqrt
from random import Random
from typing import Final

from hornbook._conformance.asking import Implementation, read_answer
from hornbook._conformance.cases import Case
from hornbook._conformance.fuzzing.causes import Cause, cause_of, differing_fields
from hornbook._conformance.fuzzing.growing import Grower
from hornbook._conformance.fuzzing.shrinking import shrink
from hornbook._conformance.fuzzing.subjects import Subject
from hornbook._conformance.levels import is_optional
from hornbook._conformance.matching import EXACT_SUITES
from hornbook._conformance.report import CaseResult
from hornbook._conformance.runner import run_cases
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.values import Map, Value, as_map

_TRIES_TO_SHRINK: Final = 1500


@dataclass
class Finding:
    """One cause of disagreement, shown by the simplest input found."""

    case: Case
    problems: tuple[str, ...]
    inputs: int = 1
    """How many of the inputs showed it."""

    @property
    def cause(self) -> Cause:
        return cause_of(self.case, self.problems)

    def to_json(self) -> Map:
        """The case as a suite file holds it."""
        case = self.case
        named: Map = {"id": case.id, "description": case.description, "rules": []}
        if case.session:
            later: list[Value] = [{"send": s.send, "expect": s.expect} for s in case.session[1:]]
            return named | {"session": [case.input | {"expect": case.expect}, *later]}
        return named | {"input": case.input, "expect": case.expect}


@dataclass
class FuzzResult:
    compared: Counter[str] = field(default_factory=Counter)
    unsupported: set[str] = field(default_factory=set)
    abandoned: set[str] = field(default_factory=set)
    """The suites on which the port broke down so often that it is no longer asked."""
    findings: list[Finding] = field(default_factory=list)


def fuzz_port(
    cases: Sequence[Case],
    port: Implementation,
    count: int,
    seed: int,
    on_input: Callable[[], None],
    most_findings: int = 10,
) -> FuzzResult:
    """Put `count` inputs to the port. They grow from the cases, and a larger suite gets more."""
    suites = required_by_suite(cases)
    if not suites:
        raise bad_request("No required case was chosen, so there are no inputs to vary.")
    # Each suite has its own chance, so that its inputs do not depend on which others are chosen.
    growers = {suite: Grower(held, Random(f"{seed} {suite}")) for suite, held in suites.items()}
    shares = {suite: share_of(held) for suite, held in suites.items()}
    found = FuzzResult()
    while growers and found.compared.total() < count and len(found.findings) < most_findings:
        suite = min(growers, key=lambda name: found.compared[name] / shares[name])
        if (grown := growers[suite].grow()) is None:
            del growers[suite]
            continue
        case, origin = grown
        result = _run_on_port(case, port)
        if result.outcome == "unsupported":
            # A port may know only a part of a suite.
            growers[suite].forget(origin)
            found.unsupported.add(suite)
        elif not _was_asked(result):
            del growers[suite]
            found.abandoned.add(suite)
        else:
            found.compared[suite] += 1
            on_input()
            if result.outcome == "failed":
                _note(Finding(case, result.problems), found.findings, growers[suite].subject, port)
    if not (found.compared or found.unsupported or found.abandoned):
        raise bad_request("None of the chosen cases has an input that can be varied.")
    found.unsupported -= found.compared.keys()
    return found


def required_by_suite(cases: Sequence[Case]) -> dict[str, list[Case]]:
    suites: dict[str, list[Case]] = {}
    for case in cases:
        if not is_optional(case):
            suites.setdefault(case.suite, []).append(case)
    return suites


def share_of(cases: Sequence[Case]) -> float:
    """A suite's weight in a hunt, which grows with the number of its rules and cases."""
    return sqrt(len(cases) * max(len({rule for case in cases for rule in case.rules}), 1))


def _note(new: Finding, findings: list[Finding], subject: Subject, port: Implementation) -> None:
    """Count a disagreement under a known cause, or else shrink it and add it."""

    def earlier() -> Finding | None:
        return next((old for old in findings if old.cause.explains(new.cause)), None)

    if earlier() is None:
        new = _smallest(new, subject, port)
    if old := earlier():
        old.inputs += 1
    else:
        findings.append(_with_differing_fields(new, port))


def _run_on_port(case: Case, port: Implementation) -> CaseResult:
    result = run_cases([case], port).cases[0]
    if case.session and result.outcome == "failed":
        # An answer that is left over would be blamed on the next input. This reads past it.
        with suppress(HornbookError):
            port('{"op": "describe"}')
    return result


def _was_asked(result: CaseResult) -> bool:
    """A failure has no input when the runner has given up on the port."""
    return result.outcome != "failed" or result.input is not None


def _smallest(first: Finding, subject: Subject, port: Implementation) -> Finding:
    smallest = first

    def still_differs(given: Value) -> bool:
        nonlocal smallest
        simpler = subject.case_for(given)
        # Staying with the same kind of outcome keeps a wrong value from shrinking to a typo.
        if not simpler or simpler.expect.get("error") != first.case.expect.get("error"):
            return False
        again = _run_on_port(simpler, port)
        candidate = Finding(simpler, again.problems)
        if again.outcome != "failed" or not _was_asked(again):
            return False
        if is_same := not candidate.cause.places.isdisjoint(first.cause.places):
            smallest = candidate
        return is_same

    shrink(first.case.input, still_differs, _TRIES_TO_SHRINK)
    return smallest


def _with_differing_fields(finding: Finding, port: Implementation) -> Finding:
    case, answers = finding.case, list[str]()

    def listening(request: str) -> str:
        answers.append(port(request))
        return answers[-1]

    if case.session or case.expect.get("error") is True:
        return finding
    if not any(": expected " in problem for problem in _run_on_port(case, listening).problems):
        return finding
    result = as_map(read_answer(answers[0]).value("result"))
    expect = differing_fields(case.expect, result, case.suite in EXACT_SUITES)
    return replace(finding, case=replace(case, expect=expect or case.expect))
