"""Faulty written methods for whole numbers. Those of + and - fit decimals too (DIAG-16)."""

import re
from collections.abc import Callable
from operator import add
from typing import Final

from hornbook_kernel.teaching.diagnosis.numbers import Kind, decimal, whole
from hornbook_kernel.teaching.diagnosis.problem import Problem
from hornbook_kernel.teaching.diagnosis.procedures.columns import (
    beneath,
    columns,
    each_column,
    side_by_side,
)
from hornbook_kernel.teaching.diagnosis.procedures.procedure import (
    Outcomes,
    Procedure,
    is_positive,
    kinds,
)

_INNER_ZEROS: Final = re.compile(r"0+(?=[1-9])")


def _wholes(p: Problem) -> bool:
    return kinds(p) == {Kind.WHOLE} and is_positive(p)


def _in_columns(p: Problem) -> bool:
    has_fraction = p.a.has_fraction or p.b.has_fraction
    return not has_fraction and is_positive(p) and p.result > 0 and len(columns(p)) > 1


def _wholes_in_columns(p: Problem) -> bool:
    return _wholes(p) and _in_columns(p)


def _by_one_digit(p: Problem) -> bool:
    return _wholes(p) and (p.a.whole < 10) != (p.b.whole < 10)


def _two_digits_each(p: Problem) -> bool:
    return _wholes(p) and all(10 <= n.whole < 100 for n in (p.a, p.b))


def _leaves_remainder(p: Problem) -> bool:
    return _wholes(p) and p.result.denominator != 1


def _digits(number: int) -> list[int]:
    return [int(digit) for digit in str(number)]


def _without_inner_zeros(number: int) -> int:
    return int(_INNER_ZEROS.sub("", str(number)))


def _copied_under_a_zero(p: Problem) -> Outcomes:
    written, owed = [], 0
    for upper, lower in reversed(columns(p)):
        difference = upper - lower - owed if upper else lower
        written.append(difference % 10)
        owed = int(difference < 0)
    yield beneath(p, reversed(written))


def _carries_dropped(p: Problem) -> Outcomes:
    first, *others = (x + y for x, y in columns(p))
    for leftmost in (first % 10, first):
        yield beneath(p, [leftmost, *(total % 10 for total in others)])


def _tens_as_ones(p: Problem) -> Outcomes:
    yield whole(p.a.whole * sum(_digits(p.b.whole)))
    if p.b.whole >= 10:  # Either factor may have been written underneath.
        yield whole(p.b.whole * sum(_digits(p.a.whole)))


def _multiplied_in_place(p: Problem) -> Outcomes:
    tens, ones = (x * y for x, y in columns(p))
    yield from map(whole, (100 * tens + ones, side_by_side((tens, ones)), 10 * tens + ones))


def _short_multiplication(work: Callable[[int, int, int], int]) -> Callable[[Problem], Outcomes]:
    """A procedure that makes each column's total from its digit, the factor and the carry."""

    def carry_out(p: Problem) -> Outcomes:
        factor, long = sorted((p.a.whole, p.b.whole))
        written, carry = [], 0
        for digit in reversed(_digits(long)):
            carry, last = divmod(work(digit, factor, carry), 10)
            written.append(last)
        yield whole(side_by_side([carry, *reversed(written)]))

    return carry_out


def _zeros_skipped(p: Problem) -> Outcomes:
    yield whole(_without_inner_zeros(p.a.whole) * _without_inner_zeros(p.b.whole))


def _zeros_left_out(p: Problem) -> Outcomes:
    if p.result.denominator == 1:
        yield whole(_without_inner_zeros(int(p.result)))


def _remainder_after_point(p: Problem) -> Outcomes:
    quotient, remainder = divmod(p.a.whole, p.b.whole)
    yield decimal(side_by_side((quotient, remainder)), len(str(remainder)))


def _remainder(p: Problem) -> Outcomes:
    yield whole(p.a.whole % p.b.whole) if p.result > 1 else None


PROCEDURES: Final = (
    Procedure(
        "smaller-digit-from-larger", "-", _wholes_in_columns, each_column(lambda x, y: abs(x - y))
    ),
    Procedure(
        "borrowed-without-paying-back", "-", _in_columns, each_column(lambda x, y: (x - y) % 10)
    ),
    Procedure(
        "zero-where-top-is-smaller", "-", _in_columns, each_column(lambda x, y: max(x - y, 0))
    ),
    Procedure("bottom-digit-under-a-zero", "-", _in_columns, _copied_under_a_zero),
    Procedure("carried-ten-dropped", "+", _in_columns, _carries_dropped),
    Procedure("column-sums-written-whole", "+", _wholes_in_columns, each_column(add)),
    Procedure("tens-digit-as-ones", "×", _wholes, _tens_as_ones),
    Procedure("digits-multiplied-in-place", "×", _two_digits_each, _multiplied_in_place),
    Procedure(
        "carry-added-before-multiplying",
        "×",
        _by_one_digit,
        _short_multiplication(lambda digit, factor, carry: (digit + carry) * factor),
    ),
    Procedure(
        "carry-not-added-when-multiplying",
        "×",
        _by_one_digit,
        _short_multiplication(lambda digit, factor, carry: digit * factor),
    ),
    Procedure("zero-digit-skipped", "×", _wholes, _zeros_skipped),
    Procedure("zero-left-out-of-quotient", "÷", _wholes, _zeros_left_out),
    Procedure("remainder-as-decimal", "÷", _leaves_remainder, _remainder_after_point),
    Procedure("remainder-only", "÷", _leaves_remainder, _remainder),
)
