"""The hunt: generate an input, compare the port with the kernel, and shrink what differs."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Final

import hornbook_kernel
from hornbook._conformance.asking import Implementation
from hornbook._conformance.cases import Case
from hornbook._conformance.fuzzing.edits import mutate, shrink
from hornbook._conformance.fuzzing.expressions import expression_input
from hornbook._conformance.fuzzing.meaning import MEANING
from hornbook._conformance.report import CaseResult
from hornbook._conformance.runner import run_cases
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.values import Map, Value, as_map, json_text, parse_json

_TRIES_TO_SHRINK: Final = 1500
_TRIES_TO_GROW: Final = 1000
_LONGEST_SEED: Final = 4000
_NOT_AN_OUTCOME: Final = ("bad_request", "internal_error", "limit_exceeded")


@dataclass(frozen=True)
class Finding:
    case: Case
    problems: tuple[str, ...]

    def to_json(self) -> Map:
        """The case as a suite file holds it."""
        case = self.case
        named: Map = {"id": case.id, "description": case.description, "rules": []}
        return named | {"input": case.input, "expect": case.expect}


@dataclass
class FuzzResult:
    compared: Counter[str] = field(default_factory=Counter)
    unsupported: set[str] = field(default_factory=set)
    abandoned: set[str] = field(default_factory=set)
    """The suites on which the port broke down so often that it is no longer asked."""
    findings: dict[str, Finding] = field(default_factory=dict)


def fuzz_port(
    cases: Sequence[Case],
    port: Implementation,
    count: int,
    seed: int,
    on_input: Callable[[], None],
    most_findings: int = 10,
) -> FuzzResult:
    """Put `count` inputs to the port, the suites in turn. The cases are what inputs grow from."""
    seeds: dict[str, list[Case]] = {}
    for case in filter(_can_seed, cases):
        seeds.setdefault(case.suite, []).append(case)
    if not seeds:
        raise bad_request(f"No chosen case can be fuzzed. These suites can: {', '.join(MEANING)}.")
    rng, found = Random(seed), FuzzResult()
    while seeds and found.compared.total() < count and len(found.findings) < most_findings:
        suite = min(seeds, key=found.compared.__getitem__)
        parent, case = _generated(seeds[suite], rng)
        result = _run_on_port(case, port)
        if result.outcome == "unsupported":
            # A port may know only a part of a suite, so only this seed is dropped.
            seeds[suite].remove(parent)
            if not seeds[suite]:
                del seeds[suite]
            found.unsupported.add(suite)
            continue
        if not _was_asked(result):
            del seeds[suite]
            found.abandoned.add(suite)
            continue
        found.compared[suite] += 1
        on_input()
        if result.outcome == "failed":
            finding = _smallest(case, result, port)
            found.findings.setdefault(finding.case.id, finding)
    found.unsupported -= found.compared.keys()
    return found


def _can_seed(case: Case) -> bool:
    small = len(json_text(case.input)) <= _LONGEST_SEED
    plain = not case.tags and not case.input.keys() & {"file", "job", "turns", "prompt"}
    return case.suite in MEANING and small and plain and case.expect.get("code") != "limit_exceeded"


def _generated(seeds: Sequence[Case], rng: Random) -> tuple[Case, Case]:
    """A seed, and a case grown from it that expects what the kernel does."""
    for _ in range(_TRIES_TO_GROW):
        seed = rng.choice(seeds)
        given: Value = seed.input
        if seed.suite == "expressions" and rng.random() < 0.8:
            given = expression_input(rng)
        else:
            for _ in range(rng.choice([0, 1, 1, 1, 2, 2, 3, 4])):
                given = mutate(given, rng.choice(seeds).input, rng)
        if case := _make_case(seed, given):
            return seed, case
    raise bad_request(f"No input can be grown from the chosen cases of `{seeds[0].suite}`.")


def _make_case(like: Case, given: Value) -> Case | None:
    written = json_text(given)
    try:
        # As a suite file would hold it: written JSON has no negative zero or infinity.
        given = parse_json(written)
    except HornbookError:
        return None
    answer = json.loads(hornbook_kernel.call(f'{{"op": "{like.suite}", "input": {written}}}'))
    if (code := answer.get("error", {}).get("code")) in _NOT_AN_OUTCOME:
        return None
    expect: Map = {"error": True, "code": code} if code else MEANING[like.suite](answer["result"])
    if not expect:
        return None
    digest = hashlib.sha256(written.encode()).hexdigest()[:10]
    return replace(
        like,
        id=f"fuzz-{digest}",
        description="Found by fuzzing. Check it against the spec, and name its rules.",
        input=as_map(given),
        expect=expect,
        includes=(),
        excludes=(),
    )


def _run_on_port(case: Case, port: Implementation) -> CaseResult:
    return run_cases([case], port).cases[0]


def _was_asked(result: CaseResult) -> bool:
    """A failure has no input when the runner has given up on the port."""
    return result.outcome != "failed" or result.input is not None


def _smallest(case: Case, result: CaseResult, port: Implementation) -> Finding:
    smallest = Finding(case, result.problems)

    def still_differs(given: Value) -> bool:
        nonlocal smallest
        simpler = _make_case(case, given)
        # Staying with the same kind of outcome keeps a wrong value from shrinking to a typo.
        if not simpler or simpler.expect.keys() != case.expect.keys():
            return False
        again = _run_on_port(simpler, port)
        if differs := again.outcome == "failed" and _was_asked(again):
            smallest = Finding(simpler, again.problems)
        return differs

    shrink(case.input, still_differs, _TRIES_TO_SHRINK)
    return smallest
