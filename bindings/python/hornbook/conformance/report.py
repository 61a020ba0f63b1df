"""What a conformance run found."""

from dataclasses import dataclass
from typing import Any, Final, Literal, TypeAlias, get_args

Outcome: TypeAlias = Literal["passed", "failed", "known_failure", "unexpected_pass", "unsupported"]

REPORT_VERSION: Final = 1


@dataclass(frozen=True)
class CaseResult:
    """How one case went. `problems` says where the answer differed, one line for each place."""

    suite: str
    id: str
    description: str
    rules: tuple[str, ...]
    outcome: Outcome
    problems: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"rules": list(self.rules), "problems": list(self.problems)}


@dataclass(frozen=True)
class ConformanceReport:
    """The result of every case chosen, in the order they ran."""

    cases: tuple[CaseResult, ...]

    @property
    def passed(self) -> bool:
        """Some case ran, and none failed or passed against expectation."""
        return self.ran > 0 and not self.count("failed") and not self.count("unexpected_pass")

    @property
    def ran(self) -> int:
        """How many cases the implementation took on."""
        return len(self.cases) - self.count("unsupported")

    def count(self, outcome: Outcome) -> int:
        return sum(case.outcome == outcome for case in self.cases)

    def by_suite(self) -> dict[str, "ConformanceReport"]:
        """A report for each suite."""
        suites: dict[str, list[CaseResult]] = {}
        for case in self.cases:
            suites.setdefault(case.suite, []).append(case)
        return {suite: ConformanceReport(tuple(cases)) for suite, cases in suites.items()}

    def to_json(self) -> dict[str, Any]:
        return {
            "version": REPORT_VERSION,
            "passed": self.passed,
            "counts": {outcome: self.count(outcome) for outcome in get_args(Outcome)},
            "cases": [case.to_json() for case in self.cases],
        }
