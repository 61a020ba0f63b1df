"""Sets of real numbers, however they are written: inequalities, intervals, unions (MATH-30)."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from typing import Final, NamedTuple

from hornbook_kernel.answers.maths.arithmetic import constant_value
from hornbook_kernel.answers.maths.tree import Node, members_of

End = Fraction | float
"""A float is only ever an infinity."""

_HOLDS: Final[dict[str, Callable[[End, End], bool]]] = {
    "<": operator.lt,
    ">": operator.gt,
    "≤": operator.le,
    "≥": operator.ge,
    "≠": operator.ne,
    "=": operator.eq,
}
_BRACKET_SIGNS: Final = str.maketrans("()[]", "<<≤≤")
_INSIDE: Final = Node("name")


class RealSet(NamedTuple):
    """A set of real numbers, given by a test of whether it `has` a number."""

    ends: tuple[End, ...]
    """The only places where membership can change."""
    has: Callable[[Fraction], bool]
    names: frozenset[str] = frozenset()

    def equals(self, other: "RealSet") -> bool:
        return all(self.has(each) == other.has(each) for each in _samples(self.ends + other.ends))


def real_set(node: Node) -> RealSet | None:
    """The set that a tree stands for, or None if it stands for none.

    A relation must be solved: it compares a name alone with constants.
    """
    if node.kind == "constant" and node.text in "ℝ∅":
        return RealSet((), lambda _: node.text == "ℝ")
    if node.kind == "brackets" and len(node.parts) == 2:
        low, high = map(_end, node.parts)
        if low is None or high is None or low >= high:
            return None
        return _chain((node.parts[0], _INSIDE, node.parts[1]), node.text.translate(_BRACKET_SIGNS))
    if (first := members_of(node)[0]).text == "≠" and node.text != "or":
        return _without_each(first.parts[0], members_of(node))
    if node.kind == "relation":
        return _chain(node.parts, node.text)
    if node.kind in ("union", "list"):
        return _joined([real_set(part) for part in node.parts], node.text or "or")
    return None


def _without_each(name: Node, members: list[Node]) -> RealSet | None:
    """The numbers that are left when each value is ruled out, as in `x ≠ 2, 3` and `x ≠ ±2`."""
    conditions = (
        _chain(each.parts, each.text) if each.kind == "relation" else _chain((name, each), "≠")
        for each in members
    )
    return _joined(list(conditions), "and")


def _chain(sides: tuple[Node, ...], signs: str) -> RealSet | None:
    names = [side.text for side in sides if side.kind == "name"]
    values = [_end(side) for side in sides]
    if len(names) != 1 or values.count(None) != 1:
        return None

    def has(member: Fraction) -> bool:
        filled = [member if value is None else value for value in values]
        return all(_HOLDS[sign](*pair) for sign, pair in zip(signs, pairwise(filled), strict=True))

    ends = tuple(value for value in values if value is not None)
    return RealSet(ends, has, frozenset(filter(None, names)))


def _joined(parts: list[RealSet | None], joint: str) -> RealSet | None:
    sets = [each for each in parts if each]
    names = frozenset().union(*(each.names for each in sets))
    if len(sets) < len(parts) or len(names) > 1:
        return None
    ends = tuple(end for each in sets for end in each.ends)
    both = RealSet(ends, lambda member: all(each.has(member) for each in sets), names)
    either = RealSet(ends, lambda member: any(each.has(member) for each in sets), names)
    if joint == "or" or not names:
        return either
    return both if joint == "and" or any(map(both.has, _samples(ends))) else either


def _end(node: Node) -> End | None:
    if node.text == "∞":
        return math.inf
    if node.kind == "minus" and node.parts[0].text == "∞":
        return -math.inf
    return constant_value(node)


def _samples(ends: tuple[End, ...]) -> list[Fraction]:
    """Each end, and a number in each stretch that the ends leave."""
    cuts = sorted({end for end in ends if isinstance(end, Fraction)}) or [Fraction(0)]
    return [cuts[0] - 1, *cuts, *((low + high) / 2 for low, high in pairwise(cuts)), cuts[-1] + 1]
