"""Check that the spec, the levels and the cases cover each other: `python tools/check_rules.py`."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from hornbook._conformance.cases import Case, read_cases
from hornbook._conformance.levels import Level, all_levels
from hornbook._conformance.rules import read_rules


def rule_faults(project: Path) -> Iterator[str]:
    rules = Counter(rule for rule, _ in read_rules(project / "spec"))
    cases = read_cases(project / "conformance")
    names = Counter(case.name for case in cases)
    shown = {rule for case in cases for rule in case.rules}

    yield from (f"Rule {rule} is stated {n} times." for rule, n in rules.items() if n > 1)
    yield from (f"Rule {rule} has no case." for rule in rules if rule not in shown)
    yield from (f"Case {name} appears {n} times." for name, n in names.items() if n > 1)
    for case in cases:
        if not case.rules:
            yield f"Case {case.name} names no rule."
        for rule in case.rules:
            if rule not in rules:
                yield f"Case {case.name} names {rule}, which is not a rule."


def level_faults(project: Path, levels: Iterable[Level]) -> Iterator[str]:
    """A level must require a case of each rule that it claims. An optional case is not enough."""
    rules = [rule for rule, _ in read_rules(project / "spec")]
    cases = read_cases(project / "conformance")
    for level in levels:
        required = {rule for case in filter(level.requires, cases) for rule in case.rules}
        for rule in filter(level.claims_rule, rules):
            if rule not in required:
                yield f"The level {level.name} claims {rule}, and requires no case of it."


def case_faults(project: Path) -> Iterator[str]:
    """Each case must say what it shows and where its result came from, and be able to fail."""
    cases = read_cases(project / "conformance")
    names = {case.name for case in cases}
    descriptions = Counter((case.suite, case.description) for case in cases)
    for case in cases:
        numbered = re.fullmatch(r"(.*-0?)1", case.name)
        if numbered and {f"{numbered[1]}2", f"{numbered[1]}3"} <= names:
            yield f"Case {case.name} starts a numbered series. Say in each id what it shows."
        if not case.description or descriptions[case.suite, case.description] > 1:
            yield f"Case {case.name} needs a description of its own."
        if case.origin not in ("viable", "spec"):
            yield f"Case {case.name} needs an `origin`: viable or spec."
        if case.expect.get("error") is True and "code" not in case.expect:
            yield f"Case {case.name} expects an error, and must name its `code`."
        if not _needs_something(case):
            yield f"Case {case.name} passes on an empty result. Give it a `present`."


def _needs_something(case: Case) -> bool:
    expects_a_value = any(value is not None for value in case.expect.values())
    return expects_a_value or bool(
        case.includes or case.present or case.comparisons or case.session
    )


if __name__ == "__main__":
    root = Path(__file__).resolve().parents[1]
    faults = [*rule_faults(root), *level_faults(root, all_levels().values()), *case_faults(root)]
    sys.exit("\n".join(faults) or None)
