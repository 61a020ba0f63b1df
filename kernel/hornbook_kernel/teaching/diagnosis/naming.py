"""Which procedure to name for what a learner wrote (DIAG-6 to DIAG-11)."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import lru_cache
from typing import Final

from hornbook_kernel.teaching.diagnosis.numbers import Kind, Number, is_rounding
from hornbook_kernel.teaching.diagnosis.problem import (
    LONGEST_TEXT,
    Problem,
    read_problem,
)
from hornbook_kernel.teaching.diagnosis.procedures import PROCEDURES
from hornbook_kernel.teaching.diagnosis.procedures.procedure import Result
from hornbook_kernel.teaching.diagnosis.reading import (
    Found,
    numbers_in,
    offers,
    settled_number,
    split_choices,
)
from hornbook_kernel.values import Map
from hornbook_kernel.values.remembering import remembered
from hornbook_kernel.wording import Wording

_MOST_NUMBERS: Final = 24
_FEWEST_ROUNDED_PLACES: Final = 2


@dataclass(frozen=True, slots=True)
class Diagnosis:
    id: str
    also: tuple[str, ...] = ()
    """The other procedures that give the same answer, the likeliest first."""

    def does(self, wording: Wording) -> str:
        return describe(self.id, wording)

    def to_json(self, wording: Wording) -> Map:
        return {"id": self.id, "does": self.does(wording), "also": [*self.also]}


class Evidence(IntEnum):
    """How well an answer shows a procedure, the best first."""

    AS_WRITTEN = auto()
    SAME_VALUE = auto()
    OTHER_FORM = auto()
    """A mixed number given as one fraction, which someone who kept the parts apart seldom does."""
    DOUBTFUL = auto()


def describe(procedure: str, wording: Wording) -> str:
    """What a learner who follows the procedure did, as a phrase with no subject."""
    return wording(f"diagnosis.{procedure}")


@remembered
def diagnose(question: str, said: str, answer: str = "", locale: str = "") -> Diagnosis | None:
    """Name the procedure that explains the wrong answer in `said`, if one does."""
    return named(fitting_procedures(question, said, answer, locale))


def named(fitting: dict[str, Evidence]) -> Diagnosis | None:
    if min(fitting.values(), default=Evidence.DOUBTFUL) is Evidence.DOUBTFUL:
        return None
    first, *others = fitting
    return Diagnosis(first, tuple(others))


def fitting_procedures(
    question: str, said: str, answer: str = "", locale: str = ""
) -> dict[str, Evidence]:
    """Every procedure that gives the learner's answer, by evidence and then by the table."""
    problem = read_problem(question, answer, locale)
    if problem is None or len(said) > LONGEST_TEXT:
        return {}
    chosen = (text for letter, text in split_choices(question)[1].items() if offers(said, letter))
    message = next(chosen, said)
    found = numbers_in(message, locale)
    # Finding which number a message settles on is slow, and matters only if one of them fits.
    if len(found) > _MOST_NUMBERS or not any(_fitting(problem, one.number) for one in found):
        return {}
    offered = _offered(problem, message, found, locale)
    return {} if offered is None else _fitting(problem, offered)


def _fitting(problem: Problem, offered: Number) -> dict[str, Evidence]:
    fitting: dict[str, Evidence] = {}
    for procedure, result in _wrong_results(problem):
        if evidence := _evidence(offered, result, problem):
            fitting[procedure] = min(evidence, fitting.get(procedure, evidence))
    return dict(sorted(fitting.items(), key=lambda entry: entry[1]))


def _offered(problem: Problem, message: str, found: list[Found], locale: str) -> Number | None:
    """The wrong answer that a message settles on."""
    settled = settled_number(message, found, locale)
    if settled is None or settled.is_percent:
        return None
    offered = settled.number
    if offered in (problem.a, problem.b) and len(found) > 1 and "=" not in message:
        return None
    own = [one.number for one in found if one.number not in (problem.a, problem.b)]
    remainders = own if problem.result.denominator != 1 and problem.operator == "÷" else []
    return None if problem.is_answered_by([offered, *remainders]) else offered


@lru_cache(maxsize=256)
def _wrong_results(problem: Problem) -> tuple[tuple[str, Result], ...]:
    return tuple(_results(problem))


def _results(problem: Problem) -> Iterator[tuple[str, Result]]:
    right = problem.result
    for procedure in PROCEDURES:
        for result in procedure.results(problem):
            if result.value != right:
                yield procedure.id, result


def _evidence(offered: Number, result: Result, problem: Problem) -> Evidence | None:
    if offered.value == result.value:
        evidence = _evidence_of_form(offered, result)
    else:
        evidence = Evidence.SAME_VALUE if _is_rounded(offered, result, problem) else None
    return Evidence.DOUBTFUL if evidence and result.is_doubtful else evidence


def _evidence_of_form(offered: Number, result: Result) -> Evidence | None:
    written = result.written
    if written is None:
        return Evidence.SAME_VALUE
    if offered == written:
        return Evidence.AS_WRITTEN
    if result.must_be_as_written:
        return None
    if offered.has_fraction:
        # Simplifying 2/10 can give 1/5, but never 4/20.
        if written.bottom % offered.bottom and written.kind is not Kind.DECIMAL:
            return None
        is_converted = (written.kind, offered.kind) == (Kind.MIXED, Kind.FRACTION)
        return Evidence.OTHER_FORM if is_converted else Evidence.SAME_VALUE
    drops_zeros = not written.has_fraction and offered.places <= written.places
    return Evidence.AS_WRITTEN if drops_zeros else Evidence.SAME_VALUE


def _is_rounded(offered: Number, result: Result, problem: Problem) -> bool:
    """Only a division of decimals or whole numbers leaves a learner with a value to round."""
    return (
        problem.operator == "÷"
        and not (problem.a.has_fraction or problem.b.has_fraction)
        and result.written is None
        and offered.places >= _FEWEST_ROUNDED_PLACES
        and is_rounding(offered, result.value)
    )
