"""Faulty procedures with negative numbers, of any kind (DIAG-15)."""

from collections.abc import Callable
from fractions import Fraction
from typing import Final

from hornbook_kernel.teaching.diagnosis.problem import Problem
from hornbook_kernel.teaching.diagnosis.procedures.procedure import Outcomes, Procedure, doubtful


def _signs(*patterns: str) -> Callable[[Problem], bool]:
    """A test of the operands' signs. "-+" is a negative number and then one that is not."""
    return lambda p: "".join("-" if n.value < 0 else "+" for n in (p.a, p.b)) in patterns


_UNLIKE: Final = _signs("-+", "+-")
_ANY_NEGATIVE: Final = _signs("-+", "+-", "--")


def _sizes_cancel(p: Problem) -> bool:
    """Whether the right answer's size is the difference of the operands' sizes."""
    return _ANY_NEGATIVE(p) and _UNLIKE(p) == (p.operator == "+")


def _sizes_add(p: Problem) -> bool:
    return _ANY_NEGATIVE(p) and not _sizes_cancel(p)


def _sum(p: Problem) -> Fraction:
    return abs(p.a.value) + abs(p.b.value)


def _gap(p: Problem) -> Fraction:
    return abs(abs(p.a.value) - abs(p.b.value))


def _opposite(p: Problem) -> Outcomes:
    yield -p.result


def _sizes_added(p: Problem) -> Outcomes:
    yield -_sum(p)
    # No rule of signs makes 5 + (-9) positive. The minus was dropped.
    yield doubtful(_sum(p), when=p.operator == "+" and p.result < 0)


def _sizes_subtracted(p: Problem) -> Outcomes:
    for result in (_gap(p), -_gap(p)):
        # A learner who reads -9 - 4 as -9 + 4 gets the same, and has the rule of signs right.
        is_misreading = p.operator == "-" and p.a.value < 0 and result == p.a.value + p.b.value
        yield doubtful(result, when=is_misreading)


def _sign_of_the_first(p: Problem) -> Outcomes:
    yield p.a.sign * _gap(p)


def _sizes_only(p: Problem) -> Outcomes:
    yield p.apply(abs(p.a.value), abs(p.b.value))


def _has_negative(p: Problem) -> bool:
    return _ANY_NEGATIVE(p) or p.result < 0


def _goes_below_zero(p: Problem) -> bool:
    return not _ANY_NEGATIVE(p) and p.result < 0


PROCEDURES: Final = (
    Procedure("two-negatives-make-a-positive-in-adding", "+", _signs("--"), _opposite),
    Procedure("second-minus-ignored", "-", _signs("+-", "--"), lambda p: [p.a.value + p.b.value]),
    Procedure("sizes-added-across-signs", "+-", _sizes_cancel, _sizes_added),
    Procedure("sizes-subtracted-when-they-add", "+-", _sizes_add, _sizes_subtracted),
    Procedure("sign-of-the-first-number", "+", _UNLIKE, _sign_of_the_first),
    Procedure("two-minuses-make-a-plus", "-", _signs("-+"), _opposite),
    Procedure("minus-sign-left-off", "+×÷", _UNLIKE, _sizes_only),
    Procedure("two-negatives-stay-negative", "×÷", _signs("--"), _opposite),
    Procedure("smaller-from-larger", "-", _goes_below_zero, _opposite),
    # This says what is wrong with an answer, and not what was done to get it.
    Procedure("right-size-wrong-sign", "+-×÷", _has_negative, lambda p: [doubtful(-p.result)]),
)
