"""What a conformance run found."""

from dataclasses import dataclass, field
from typing import Any, Final, Literal, TypeAlias, get_args

from hornbook._conformance.cases import Edition
from hornbook._conformance.rules import rule_texts
from hornbook_kernel.values import export

Outcome: TypeAlias = Literal[
    "passed",
    "failed",
    "known_failure",
    "unexpected_pass",
    "unsupported",
    "skipped",
    "optional_failure",
]

REPORT_VERSION: Final = 1


@dataclass(frozen=True)
class CaseResult:
    """The result of one conformance case."""

    suite: str
    id: str
    description: str
    rules: tuple[str, ...]
    outcome: Outcome
    problems: tuple[str, ...]
    """Where the answer differed from the expected one, with a line for each place."""
    input: dict[str, Any] | None = field(default=None, hash=False)
    """The case's input. It is kept only if the case was run and its answer had problems."""
    is_optional: bool = False
    """Whether the case has a tag that makes it optional at every level."""

    @property
    def name(self) -> str:
        return f"{self.suite}/{self.id}"

    def to_json(self) -> dict[str, Any]:
        optional = {"optional": True} if self.is_optional else {}
        return {
            "suite": self.suite,
            "id": self.id,
            "description": self.description,
            "rules": list(self.rules),
            "outcome": self.outcome,
            "problems": list(self.problems),
            **optional,
        } | ({} if self.input is None else {"input": export(self.input)})


@dataclass(frozen=True)
class LevelResult:
    """How many of the cases that a level requires have passed. A case that did not run has not."""

    name: str
    passed: int
    required: int

    @property
    def reached(self) -> bool:
        return self.passed == self.required


@dataclass(frozen=True)
class ConformanceReport:
    """The results of a conformance run."""

    cases: tuple[CaseResult, ...]
    """The result of each case that was chosen, in the order that they ran."""
    edition: Edition | None = None
    """The version and the hash of the suites that were run."""
    levels: tuple[LevelResult, ...] = ()
    """How far the run got towards each conformance level."""

    @property
    def passed(self) -> bool:
        """Whether at least one case ran, none failed, and no known failure passed."""
        return self.ran > 0 and not self.count("failed") and not self.count("unexpected_pass")

    @property
    def ran(self) -> int:
        """How many cases were run, leaving out those that were unsupported or skipped."""
        return len(self.cases) - self.count("unsupported") - self.count("skipped")

    def count(self, outcome: Outcome) -> int:
        """Return how many cases had this outcome."""
        return sum(case.outcome == outcome for case in self.cases)

    def by_suite(self) -> dict[str, "ConformanceReport"]:
        """Return a separate report for each suite, by the suite's name."""
        suites: dict[str, list[CaseResult]] = {}
        for case in self.cases:
            suites.setdefault(case.suite, []).append(case)
        return {
            suite: ConformanceReport(tuple(cases), self.edition) for suite, cases in suites.items()
        }

    def to_json(self) -> dict[str, Any]:
        """Return the report as JSON data."""
        broken = {rule for case in self.cases if case.input is not None for rule in case.rules}
        return {
            "version": REPORT_VERSION,
            "suites": self.edition and dict(vars(self.edition)),
            "passed": self.passed,
            "counts": {outcome: self.count(outcome) for outcome in get_args(Outcome)},
            "levels": [vars(level) | {"reached": level.reached} for level in self.levels],
            "cases": [case.to_json() for case in self.cases],
            "rules": {rule: text for rule, text in rule_texts().items() if rule in broken},
        }
