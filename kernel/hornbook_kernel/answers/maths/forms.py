"""How an expression is written, and what work is left in it (MATH-19 to MATH-23)."""

import math
from collections.abc import Iterator
from enum import Enum, auto
from fractions import Fraction
from typing import Final, Literal, NamedTuple

from hornbook_kernel.answers.maths.arithmetic import rational_value
from hornbook_kernel.answers.maths.tree import Node, factors_of, holds, names_in, shape, walk

_LARGEST_TRIAL: Final = 1000

Style = Literal["whole", "decimal", "fraction", "mixed_number", "scientific"]


class PlainNumber(NamedTuple):
    style: Style
    is_in_lowest_terms: bool = True


class Work(Enum):
    """Something that is still to be done in an expression."""

    ARITHMETIC = auto()
    LIKE_TERMS = auto()
    POWERS = auto()
    NESTED_FRACTION = auto()
    LOWEST_TERMS = auto()
    ROOT = auto()
    ROOT_BELOW = auto()
    BRACKETS = auto()
    SIGNS = auto()
    NEGATIVE_EXPONENT = auto()


def unsigned(node: Node) -> Node:
    return node.parts[0] if node.kind == "minus" else node


def plain_number(node: Node) -> PlainNumber | None:
    """How it is written, if it is one number with nothing to work out (MATH-19)."""
    node = unsigned(node)
    if node.kind == "number":
        return PlainNumber("decimal" if node.text else "whole")
    if node.kind == "mixed":
        return PlainNumber("mixed_number", _is_reduced(*node.parts[1:]))
    if len(node.parts) != 2 or (first := unsigned(node.parts[0])).kind != "number":
        return None
    second = node.parts[1]
    if node.kind == "quotient" and unsigned(second).kind == "number":
        has_two_signs = first is not node.parts[0] and second.kind == "minus"
        return PlainNumber("fraction", _is_reduced(first, unsigned(second)) and not has_two_signs)
    if node.kind == "product" and second.kind == "power" and second.parts[0].value == 10:
        exponent = unsigned(second.parts[1])
        return PlainNumber("scientific") if _is_whole(exponent) else None
    return None


def _is_whole(node: Node) -> bool:
    return node.kind == "number" and not node.text


def _is_reduced(top: Node, bottom: Node) -> bool:
    is_whole = _is_whole(top) and _is_whole(bottom)
    return is_whole and math.gcd(int(top.value), int(bottom.value)) == 1 and bottom.value != 1


def work_left(tree: Node) -> set[Work]:
    return set(_work(tree))


def _work(node: Node) -> Iterator[Work]:
    if plain := plain_number(node):
        if not plain.is_in_lowest_terms:
            yield Work.LOWEST_TERMS
        return
    parts = node.parts
    if node.kind in ("minus", "product", "quotient"):
        top, bottom, minuses = factors_of(node)
        parts = (*top, *bottom)
        yield from _work_in_product(top, bottom, minuses)
        yield from _work_in_fraction(top, bottom) if bottom else ()
    elif node.kind == "sum":
        yield from _work_in_sum(node)
    elif node.kind == "power":
        yield from _work_in_power(*parts)
    elif node.kind in ("root", "call"):
        yield from _work_in_function(node)
    for part in parts:
        yield from _work(part)


def _work_in_sum(node: Node) -> Iterator[Work]:
    kinds = [_kind_of_term(term) for term in node.parts]
    if kinds.count("/") > 1:
        yield Work.ARITHMETIC
    elif len(set(kinds)) < len(kinds) or any(
        t.kind == "number" and not t.value for t in node.parts
    ):
        yield Work.LIKE_TERMS
    if any(term.kind == "sum" for term in node.parts):
        yield Work.BRACKETS


def _kind_of_term(term: Node) -> str:
    """What like terms share: everything but their numbers. It is `/` for a number."""
    sides = factors_of(term.parts[0] if term.kind == "measure" else term)[:2]
    kinds = ("*".join(sorted(shape(f) for f in side if not plain_number(f))) for side in sides)
    return "/".join(kinds)


def _work_in_product(top: list[Node], bottom: list[Node], minuses: int) -> Iterator[Work]:
    for side in (top, bottom):
        if sum(1 for factor in side if plain_number(factor) and factor.value != 1) > 1:
            yield Work.ARITHMETIC
        indexes = [factor.parts[1] for factor in side if factor.kind == "root"]
        if len(set(indexes)) < len(indexes):
            yield Work.ROOT
    bases = [shape(_base(factor)) for factor in top + bottom if factor.kind != "number"]
    if len(set(bases)) < len(bases):
        yield Work.POWERS
    others = [factor for factor in top if factor.value != 1]
    if any(factor.kind == "sum" for factor in top) and (
        len(others) > 1 or (minuses and not bottom)
    ):
        yield Work.BRACKETS
    if minuses > 1:
        yield Work.SIGNS


def _work_in_fraction(top: list[Node], bottom: list[Node]) -> Iterator[Work]:
    in_sums = [term for factor in top + bottom if factor.kind == "sum" for term in factor.parts]
    if any(factors_of(each).bottom for each in bottom + in_sums):
        yield Work.NESTED_FRACTION
    above, below = (math.prod(map(_content, side)) for side in (top, bottom))
    if math.gcd(above, below) > 1 or any(factor.value == 1 for factor in bottom):
        yield Work.LOWEST_TERMS
    if any(holds(factor, "root") or holds(factor, "constant", "i") for factor in bottom):
        yield Work.ROOT_BELOW


def _work_in_power(base: Node, exponent: Node) -> Iterator[Work]:
    is_constant = plain_number(base) or base.text == "i"
    if is_constant and _is_whole(unsigned(exponent)):
        yield Work.ARITHMETIC
    elif base.kind == "sum" and _is_whole(exponent):
        yield Work.BRACKETS
    elif base.kind in ("minus", "product", "quotient", "root") and _is_whole(unsigned(exponent)):
        yield Work.POWERS
    if base.kind == "power" or (exponent.kind == "number" and exponent.value in (0, 1)):
        yield Work.POWERS
    if factors_of(exponent).minuses:
        yield Work.NEGATIVE_EXPONENT


def _work_in_function(node: Node) -> Iterator[Work]:
    if rational_value(node) is not None:
        yield Work.ARITHMETIC
    elif node.kind == "root" and _is_whole(node.parts[1]):
        index = int(node.parts[1].value)
        top, bottom, minuses = factors_of(node.parts[0])
        is_imaginary = minuses and not names_in(node)
        if bottom or is_imaginary or any(_holds_a_power(factor, index) for factor in top):
            yield Work.ROOT


def _holds_a_power(factor: Node, index: int) -> bool:
    if factor.kind == "power":
        return factor.parts[1].value >= index
    whole = int(factor.value)
    if not _is_whole(factor) or index > whole.bit_length():
        return False
    return any(
        whole % trial**index == 0 for trial in range(2, min(math.isqrt(whole), _LARGEST_TRIAL) + 1)
    )


def _base(factor: Node) -> Node:
    return factor.parts[0] if factor.kind == "power" else factor


def _content(node: Node) -> int:
    """The whole number that can be seen to divide it: 2 for `4x + 6`."""
    if node.kind == "sum":
        return math.gcd(*map(_content, node.parts))
    if node.kind in ("minus", "product"):
        return math.prod(map(_content, node.parts))
    return int(node.value) if _is_whole(node) else 1


def degree(node: Node) -> Fraction:
    """The highest total power of the variables, as written."""
    if node.kind == "name":
        return Fraction(1)
    if node.kind == "power":
        exponent = rational_value(node.parts[1]) or Fraction(1)
        return degree(node.parts[0]) * abs(exponent)
    degrees = [degree(part) for part in node.parts]
    if node.kind in ("product", "quotient"):
        return sum(degrees, Fraction(0))
    return max(degrees, default=Fraction(0))


def degree_below(tree: Node) -> Fraction:
    """The degrees of all its denominators together, which cancelling and combining lower."""
    total = Fraction(0)
    for node in walk(tree):
        if node.kind == "quotient":
            total += degree(node.parts[1])
        elif node.kind == "power" and factors_of(node.parts[1]).minuses:
            total += degree(node)
    return total


def is_factored(tree: Node) -> bool:
    """Whether it is a product or a power, with a sum among its factors."""
    top = factors_of(tree).top
    has_sum = any(_base(factor).kind == "sum" for factor in top)
    return has_sum and (len(top) > 1 or top[0].kind == "power" or tree.kind == "minus")


def is_factored_as_far(response: Node, key: Node) -> bool:
    """Whether it has as many factors as the key, and as little left to take out (MATH-21)."""
    (count, inside), (wanted, allowed) = _factor_count(response), _factor_count(key)
    sums = (_base(f) for f in factors_of(response).top if _base(f).kind == "sum")
    is_tidy = all(work_left(each) <= work_left(key) - {Work.BRACKETS} for each in sums)
    return is_factored(response) and count >= wanted and inside <= allowed and is_tidy


def _factor_count(tree: Node) -> tuple[Fraction, int]:
    """How many factors have names, and the product of the whole numbers that divide those."""
    named = [factor for factor in factors_of(tree).top if names_in(_base(factor))]
    count = sum(factor.parts[1].value if factor.kind == "power" else 1 for factor in named)
    return Fraction(count), math.prod(_content(_base(factor)) for factor in named)


def is_product_of_primes(tree: Node) -> bool:
    top, bottom, _ = factors_of(tree)
    bases = [_base(factor) for factor in top]
    return not bottom and all(_is_whole(base) and _is_prime(int(base.value)) for base in bases)


def _is_prime(whole: int) -> bool:
    trials = range(2, min(math.isqrt(whole), _LARGEST_TRIAL) + 1)
    return whole > 1 and all(whole % trial for trial in trials)
