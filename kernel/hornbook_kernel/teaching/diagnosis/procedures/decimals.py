"""Faulty procedures with decimals (DIAG-14)."""

from fractions import Fraction
from typing import Final

from hornbook_kernel.teaching.diagnosis.numbers import Kind, Number, as_decimal, decimal
from hornbook_kernel.teaching.diagnosis.problem import Problem
from hornbook_kernel.teaching.diagnosis.procedures.columns import each_column, side_by_side
from hornbook_kernel.teaching.diagnosis.procedures.procedure import (
    Outcome,
    Outcomes,
    Procedure,
    Result,
    is_positive,
    kinds,
    whole_first,
)


def _no_fraction(p: Problem) -> bool:
    return not (p.a.has_fraction or p.b.has_fraction)


def _any(p: Problem) -> bool:
    return Kind.DECIMAL in kinds(p) and _no_fraction(p)


def _positive(p: Problem) -> bool:
    return _any(p) and is_positive(p)


def _two(p: Problem) -> bool:
    return kinds(p) == {Kind.DECIMAL}


def _with_whole(p: Problem) -> bool:
    return _positive(p) and Kind.WHOLE in kinds(p)


def _digits(number: Number) -> int:
    return number.sign * number.digits


def _without_points(p: Problem) -> Fraction:
    return p.apply(_digits(p.a), _digits(p.b))


def _plainly(value: Fraction) -> Outcome:
    return as_decimal(value) or value


def _joined(wholes: int, tail: int, places: int = 1) -> Number:
    """Two whole numbers with a point between them."""
    places = max(places, len(str(tail)))
    return decimal(wholes * 10**places + tail, places)


def _is_power_of_ten(number: Number) -> bool:
    return number.value > 0 and str(number.digits).rstrip("0") == "1"


def _one_operands_places(p: Problem) -> Outcomes:
    yield from (decimal(int(_without_points(p)), n.places) for n in (p.a, p.b) if n.places)


def _lined_up_on_the_right(p: Problem) -> Outcomes:
    if p.a.places != p.b.places:
        yield from _one_operands_places(p)


def _tails_as_wholes(p: Problem) -> Outcomes:
    wholes, tail = int(p.apply(p.a.whole, p.b.whole)), abs(int(p.apply(p.a.tail, p.b.tail)))
    if wholes >= 0:
        yield _joined(wholes, tail, p.a.places if p.a.places == p.b.places else 1)


def _zeros_added(p: Problem) -> Outcomes:
    factor, other = whole_first(p)
    if _is_power_of_ten(factor):
        written = decimal(other.digits * factor.whole, other.places + len(str(factor.whole)) - 1)
        yield Result(other.value, written, must_be_as_written=True)


def _point_moved_back(p: Problem) -> Outcomes:
    if p.operator == "÷":
        yield _plainly(p.a.value * p.b.value) if _is_power_of_ten(p.b) else None
        return
    for other, factor in ((p.a, p.b), (p.b, p.a)):
        yield _plainly(other.value / factor.value) if _is_power_of_ten(factor) else None


def _a_place_short(p: Problem) -> Outcomes:
    if (places := p.a.places + p.b.places) >= 2:
        yield decimal(int(_without_points(p)), places - 1)


def _points_left_out(p: Problem) -> Outcomes:
    yield _plainly(_without_points(p))


def _whole_part_multiplied(p: Problem) -> Outcomes:
    factor, other = whole_first(p)
    yield _joined(other.whole * factor.whole, other.tail, other.places)


def _parts_multiplied(p: Problem) -> Outcomes:
    if _two(p):
        yield _joined(p.a.whole * p.b.whole, p.a.tail * p.b.tail)
    else:
        factor, other = whole_first(p)
        yield _joined(other.whole * factor.whole, other.tail * factor.whole)


def _zeros_after_point_left_out(p: Problem) -> Outcomes:
    if (right := as_decimal(p.result)) and right.value > 0 and right.places:
        yield decimal(side_by_side((right.whole, right.tail)), len(str(right.tail)))


def _divisor_point_ignored(p: Problem) -> Outcomes:
    yield _plainly(p.a.value / _digits(p.b))


def _other_way(p: Problem) -> Outcomes:
    if is_positive(p) and p.a.value < p.b.value:
        yield _plainly(p.b.value / p.a.value)


PROCEDURES: Final = (
    Procedure("lined-up-on-the-right", "+-", _any, _lined_up_on_the_right),
    Procedure(
        "smaller-digit-from-larger-decimal", "-", _positive, each_column(lambda x, y: abs(x - y))
    ),
    Procedure("after-the-point-as-wholes", "+-", _positive, _tails_as_wholes),
    Procedure("zeros-added-for-times-ten", "×", _with_whole, _zeros_added),
    Procedure("point-moved-the-wrong-way", "×÷", _no_fraction, _point_moved_back),
    Procedure("places-not-added", "×", _two, _one_operands_places),
    Procedure("point-left-out", "×", _any, _points_left_out),
    Procedure("places-counted-short", "×", _any, _a_place_short),
    Procedure("points-left-out-of-a-sum", "+-", _positive, _points_left_out),
    Procedure("whole-part-only-multiplied", "×", _with_whole, _whole_part_multiplied),
    Procedure("whole-and-decimal-parts-multiplied-apart", "×", _positive, _parts_multiplied),
    Procedure("both-points-ignored", "÷", _two, _points_left_out),
    Procedure("zero-after-the-point-left-out", "÷", _no_fraction, _zeros_after_point_left_out),
    Procedure("divisor-point-ignored", "÷", _any, _divisor_point_ignored),
    Procedure(
        "dividend-point-ignored", "÷", lambda p: _any(p) and not p.b.places, _points_left_out
    ),
    Procedure("divided-the-other-way", "÷", _no_fraction, _other_way),
)
