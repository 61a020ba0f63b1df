"""Faulty procedures with mixed numbers (DIAG-13)."""

from collections.abc import Callable
from fractions import Fraction
from math import lcm
from typing import Final

from hornbook_kernel.teaching.diagnosis.numbers import Kind, Number, mixed, whole
from hornbook_kernel.teaching.diagnosis.problem import Problem
from hornbook_kernel.teaching.diagnosis.procedures.procedure import (
    Outcomes,
    Procedure,
    is_positive,
    kinds,
    whole_first,
)


def _any(p: Problem) -> bool:
    return Kind.MIXED in kinds(p) and Kind.DECIMAL not in kinds(p) and is_positive(p)


def _two_parts(p: Problem) -> bool:
    """Whether both operands have a fraction."""
    return _any(p) and Kind.WHOLE not in kinds(p)


def _both(p: Problem) -> bool:
    return _any(p) and kinds(p) == {Kind.MIXED}


def _with_whole(p: Problem) -> bool:
    return _any(p) and Kind.WHOLE in kinds(p)


def _part(number: Number) -> Fraction:
    return Fraction(number.top, number.bottom)


def _converted(top_of: Callable[[Number], int]) -> Callable[[Problem], Outcomes]:
    """A procedure that gives each mixed number a wrong top, and then works rightly."""

    def carry_out(p: Problem) -> Outcomes:
        a, b = (
            Fraction(top_of(n), n.bottom) if n.kind is Kind.MIXED else n.value for n in (p.a, p.b)
        )
        yield p.apply(a, b)

    return carry_out


def _ten_borrowed(p: Problem) -> Outcomes:
    bottom = lcm(p.a.bottom, p.b.bottom)
    upper, lower = (int(_part(n) * bottom) for n in (p.a, p.b))
    if upper < lower <= upper + 10 and p.a.whole > p.b.whole:
        yield mixed(p.a.whole - 1 - p.b.whole, upper + 10 - lower, bottom)


def _wholes_only(p: Problem) -> Outcomes:
    if p.a.whole and p.b.whole:
        yield whole(int(p.apply(p.a.whole, p.b.whole)))


def _parts_across(p: Problem) -> Outcomes:
    yield mixed(p.a.whole + p.b.whole, p.a.top + p.b.top, p.a.bottom + p.b.bottom)


def _smaller_from_larger(p: Problem) -> Outcomes:
    bottom, gap = lcm(p.a.bottom, p.b.bottom), _part(p.b) - _part(p.a)
    if gap > 0 and p.a.whole >= p.b.whole:
        yield mixed(p.a.whole - p.b.whole, int(gap * bottom), bottom)


def _multiplied_apart(p: Problem) -> Outcomes:
    yield mixed(p.a.whole * p.b.whole, p.a.top * p.b.top, p.a.bottom * p.b.bottom)


def _whole_part_multiplied(p: Problem) -> Outcomes:
    factor, other = whole_first(p)
    yield mixed(factor.whole * other.whole, other.top, other.bottom)


PROCEDURES: Final = (
    Procedure("borrowed-ten-into-top", "-", _two_parts, _ten_borrowed),
    Procedure("wholes-only", "+-×", _any, _wholes_only),
    Procedure("wholes-then-tops-and-bottoms", "+", _two_parts, _parts_across),
    Procedure("smaller-fraction-from-larger", "-", _any, _smaller_from_larger),
    Procedure("wholes-multiplied-fractions-multiplied", "×", _both, _multiplied_apart),
    Procedure("whole-times-whole-part-only", "×", _with_whole, _whole_part_multiplied),
    Procedure("whole-added-to-top", "+-×÷", _any, _converted(lambda n: n.whole + n.top)),
    Procedure("whole-times-top", "+-×÷", _any, _converted(lambda n: n.whole * n.top + n.bottom)),
    Procedure("top-left-out-of-improper", "+-×÷", _any, _converted(lambda n: n.whole * n.bottom)),
)
