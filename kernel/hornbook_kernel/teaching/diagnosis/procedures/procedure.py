"""A row of the table of procedures, and the results that it gives."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeAlias

from hornbook_kernel.teaching.diagnosis import numbers
from hornbook_kernel.teaching.diagnosis.numbers import Kind, Number
from hornbook_kernel.teaching.diagnosis.problem import Problem


@dataclass(frozen=True, slots=True)
class Result:
    value: Fraction
    written: Number | None = None
    """The result as the procedure leaves it, where that is known."""
    must_be_as_written: bool = False
    is_doubtful: bool = False
    """Whether a slip or a misreading gives it as readily, so that it is listed but not named."""


Outcome: TypeAlias = Result | Number | Fraction | None
"""A `Number` is a result as written, and a `Fraction` one of which only the value is known."""

Outcomes: TypeAlias = Iterator[Outcome]


@dataclass(frozen=True, slots=True)
class Procedure:
    id: str
    operators: str
    applies: Callable[[Problem], bool]
    carry_out: Callable[[Problem], Iterable[Outcome]]

    def results(self, problem: Problem) -> list[Result]:
        if problem.operator not in self.operators or not self.applies(problem):
            return []
        return [_result(outcome) for outcome in self.carry_out(problem) if outcome is not None]


def doubtful(outcome: Number | Fraction, when: bool = True) -> Result:
    return replace(_result(outcome), is_doubtful=when)


def over(top: Fraction | int, bottom: Fraction | int) -> Number | None:
    """A fraction left unsimplified. With nothing in the bottom there is no result."""
    return numbers.fraction(int(top), int(bottom)) if bottom else None


def kinds(problem: Problem) -> set[Kind]:
    return {problem.a.kind, problem.b.kind}


def is_positive(problem: Problem) -> bool:
    return problem.a.value > 0 and problem.b.value > 0


def whole_first(problem: Problem) -> tuple[Number, Number]:
    """The operand that is a whole number, and then the other."""
    return (problem.a, problem.b) if problem.a.kind is Kind.WHOLE else (problem.b, problem.a)


def _result(outcome: Result | Number | Fraction) -> Result:
    if isinstance(outcome, Result):
        return outcome
    return Result(outcome.value, outcome) if isinstance(outcome, Number) else Result(outcome)
