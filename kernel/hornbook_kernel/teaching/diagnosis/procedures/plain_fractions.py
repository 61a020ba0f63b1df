"""Faulty procedures with fractions (DIAG-12)."""

from math import lcm
from typing import Final

from hornbook_kernel.teaching.diagnosis.numbers import Kind, Number, mixed
from hornbook_kernel.teaching.diagnosis.problem import Problem
from hornbook_kernel.teaching.diagnosis.procedures.procedure import (
    Outcomes,
    Procedure,
    doubtful,
    is_positive,
    kinds,
    over,
    whole_first,
)


def _two(p: Problem) -> bool:
    return kinds(p) == {Kind.FRACTION}


def _like(p: Problem) -> bool:
    return _two(p) and p.a.bottom == p.b.bottom


def _unlike(p: Problem) -> bool:
    return _two(p) and p.a.bottom != p.b.bottom


def _with_whole(p: Problem) -> bool:
    return kinds(p) == {Kind.FRACTION, Kind.WHOLE}


def _unlike_or_whole(p: Problem) -> bool:
    return _unlike(p) or _with_whole(p)


def _any(p: Problem) -> bool:
    return (p.a.has_fraction or p.b.has_fraction) and Kind.DECIMAL not in kinds(p)


def _top(number: Number) -> int:
    """The signed top of the number as one fraction. A whole number is over 1."""
    return int(number.value * number.bottom)


def _tops(p: Problem) -> int:
    return int(p.apply(_top(p.a), _top(p.b)))


def _across(p: Problem) -> Outcomes:
    bottom = p.apply(p.a.bottom, p.b.bottom)
    yield over(_tops(p), bottom)
    if is_positive(p):  # A learner who has met no negative number takes the smaller away.
        yield over(abs(_tops(p)), abs(bottom))


def _bottoms_multiplied(p: Problem) -> Outcomes:
    yield over(_tops(p), p.a.bottom * p.b.bottom)


def _tops_unchanged(p: Problem) -> Outcomes:
    yield over(_tops(p), lcm(p.a.bottom, p.b.bottom))


def _one_bottom_kept(p: Problem) -> Outcomes:
    yield from (over(_tops(p), n.bottom) for n in (p.a, p.b) if n.has_fraction)


def _multiplied(p: Problem) -> Outcomes:
    yield over(_top(p.a) * _top(p.b), p.a.bottom * p.b.bottom)


def _first_turned_over(p: Problem) -> Outcomes:
    yield over(p.a.bottom * _top(p.b), _top(p.a) * p.b.bottom)


def _crossed(p: Problem) -> Outcomes:
    yield over(_top(p.a) * p.b.bottom, p.a.bottom * _top(p.b))
    yield from _first_turned_over(p)


def _bottom_kept(p: Problem) -> Outcomes:
    yield over(_tops(p), p.a.bottom)


def _common_bottom_kept(p: Problem) -> Outcomes:
    bottom = lcm(p.a.bottom, p.b.bottom)
    yield over(p.result * bottom * bottom, bottom)


def _whole_times_bottom(p: Problem) -> Outcomes:
    factor, part = whole_first(p)
    yield over(_top(part), factor.value * part.bottom)


def _whole_times_both(p: Problem) -> Outcomes:
    factor, part = whole_first(p)
    yield over(factor.value * _top(part), factor.value * part.bottom)


def _fraction_kept(p: Problem) -> Outcomes:
    if p.a.kind is Kind.WHOLE and 0 < p.b.value < 1 <= p.a.value:
        yield mixed(p.a.whole - 1, p.b.top, p.b.bottom)


def _other_way(p: Problem) -> Outcomes:
    if p.a.value < p.b.value:
        # Between two fractions, turning the first over is the usual way to this result.
        yield doubtful(p.b.value / p.a.value, when=p.a.has_fraction and p.b.has_fraction)


PROCEDURES: Final = (
    Procedure("tops-and-bottoms", "+", _unlike_or_whole, _across),
    Procedure("tops-and-bottoms-subtracted", "-", _unlike, _across),
    Procedure("tops-added-like-bottoms-too", "+", _like, _across),
    Procedure("tops-added-bottoms-multiplied", "+", _unlike, _bottoms_multiplied),
    Procedure("tops-subtracted-bottoms-multiplied", "-", _unlike, _bottoms_multiplied),
    Procedure("common-bottom-tops-unchanged", "+-", _unlike, _tops_unchanged),
    Procedure("whole-added-to-top", "+", _with_whole, _one_bottom_kept),
    Procedure("tops-combined-one-bottom-kept", "+-", _unlike_or_whole, _one_bottom_kept),
    Procedure("multiplied-instead-of-added", "+", _two, _multiplied),
    Procedure("divided-without-turning-over", "÷", _any, _multiplied),
    Procedure("divided-the-other-way", "÷", lambda p: _any(p) and is_positive(p), _other_way),
    Procedure("turned-the-first-over", "÷", _any, _first_turned_over),
    Procedure("cross-multiplied", "×", _two, _crossed),
    Procedure("multiplied-tops-kept-bottom", "×", _like, _bottom_kept),
    Procedure("common-bottom-when-multiplying", "×", _two, _common_bottom_kept),
    Procedure("added-instead-of-multiplied", "×", _two, lambda p: [p.a.value + p.b.value]),
    Procedure("whole-times-bottom", "×", _with_whole, _whole_times_bottom),
    Procedure("whole-times-top-and-bottom", "×", _with_whole, _whole_times_both),
    Procedure("one-off-the-whole-fraction-kept", "-", _with_whole, _fraction_kept),
)
