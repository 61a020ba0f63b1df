"""Check that the spec and the cases cover each other: `python tools/check_rules.py`."""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from hornbook._conformance.cases import read_cases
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


if __name__ == "__main__":
    sys.exit("\n".join(rule_faults(Path(__file__).resolve().parents[1])) or None)
