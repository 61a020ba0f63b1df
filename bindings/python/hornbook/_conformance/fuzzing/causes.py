"""Where a port's answer differs, and whether two disagreements seem to have one cause."""

import re
from dataclasses import dataclass
from typing import Final

from hornbook._conformance.cases import Case
from hornbook._conformance.matching import EXACT_SUITES, Matcher
from hornbook_kernel.values import MISSING, Map, Value, json_text

_PLACE: Final = re.compile(r"(?:step [0-9]: )?([^\s:]+): expected")
_INDEX: Final = re.compile(r"\[[0-9]+\]")
_OPERATION: Final = re.compile(r"\w+(?=\()|(?<= )[-+*/%<>=!&|?]+(?= )")


@dataclass(frozen=True)
class Cause:
    suite: str
    places: frozenset[str]
    """Where the answers differ, with no indexes; or the words for a breakdown or a refusal."""
    operations: frozenset[str]
    """The functions and operators of an expression, all of whose faults show in one place."""

    def explains(self, other: "Cause") -> bool:
        """Whether a fault that shows as this one would be enough to make the other."""
        return (
            self.suite == other.suite
            and not self.places.isdisjoint(other.places)
            and self.operations <= other.operations
            and bool(self.operations) == bool(other.operations)
        )


def cause_of(case: Case, problems: tuple[str, ...]) -> Cause:
    if case.suite in EXACT_SUITES:
        source = json_text([value for key, value in case.input.items() if key != "scope"])
        return Cause(case.suite, frozenset(["value"]), frozenset(_OPERATION.findall(source)))
    return Cause(case.suite, frozenset(map(_place, problems)), frozenset())


def differing_fields(expect: Map, result: Map, is_exact: bool) -> Map:
    """Give as little of an expectation as still fails the result."""
    return {
        key: wanted if is_exact else _differing(wanted, result.get(key, MISSING))
        for key, wanted in expect.items()
        if any(Matcher(is_exact).fields({key: wanted}, result))
    }


def _differing(wanted: Value, found: Value) -> Value:
    if isinstance(wanted, dict):
        return differing_fields(wanted, found, False) if isinstance(found, dict) else {}
    if not isinstance(wanted, list):
        return wanted
    # A list is matched by position, so an item that agrees still holds its place.
    if isinstance(found, list) and len(found) == len(wanted):
        return list(map(_differing, wanted, found))
    return [_differing(item, MISSING) for item in wanted]


def _place(problem: str) -> str:
    found = _PLACE.match(problem)
    return (
        _INDEX.sub("[]", found[1])
        if found
        else re.split(r"[:.]", problem.removeprefix("step 1: "))[0]
    )
