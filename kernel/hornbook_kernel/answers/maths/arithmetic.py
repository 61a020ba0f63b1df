"""The value of a tree, and whether two trees are equal (MATH-13 to MATH-15).

Values are exact fractions, or pairs of them where `i` comes in. Only a value that is no fraction,
such as √2, is rounded, to 60 digits. The size of every value is bounded, and so the work is.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from functools import cache, reduce
from typing import Final

from hornbook_kernel.answers.maths.tree import Node, names_in, walk
from hornbook_kernel.answers.maths.units import PERCENT

MOST_BITS: Final = 8192

_DIGITS: Final = Context(prec=60)
_NEGLIGIBLE: Final = Fraction(1, 10**45)
_HIGHEST_INDEX: Final = 64
_HIGHEST_FACTORIAL: Final = 500
_CONSTANTS: Final = {
    "π": Fraction("3.14159265358979323846264338327950288419716939937510582097494"),
    "e": Fraction("2.71828182845904523536028747135266249775724709369995957496697"),
}
_SCALES: Final = tuple(map(Fraction, ("2", "1/3", "150", "-2", "-1/3", "-150", "7", "-7")))
_POSITIVE_POINTS: Final = 3
_ALTERNATING_FROM: Final = 6


class NoValueError(Exception):
    """The tree is undefined here, as `1/0` is, or its value is too large or not known."""


@dataclass(frozen=True, slots=True)
class Complex:
    """A number whose imaginary part is not zero."""

    real: Fraction
    imag: Fraction

    def __neg__(self) -> "Complex":
        return Complex(-self.real, -self.imag)


Number = Fraction | Complex
Point = dict[str, Fraction]


class Evaluation:
    """Works out trees at one point. `is_exact` turns false once anything has been rounded."""

    def __init__(self, point: Point) -> None:
        self.is_exact = True
        self._point = point

    def value(self, node: Node) -> Number:
        if node.kind == "number":
            return node.value
        if node.kind == "name" and node.text in self._point:
            return self._point[node.text]
        if not (rule := _RULES.get(node.kind)):
            raise NoValueError
        return rule(self, node, [self.value(part) for part in node.parts])

    def real(self, node: Node) -> Fraction:
        return _real(self.value(node))

    def agree(self, one: Number, other: Number) -> bool:
        if self.is_exact:
            return one == other
        return _size(_add(one, -other)) <= _size(one) * _NEGLIGIBLE

    def _rounded(self, value: Decimal) -> Fraction:
        self.is_exact = False
        return _bounded(Fraction(value))

    def _constant(self, node: Node, _: list[Number]) -> Number:
        if node.text == "i":
            return Complex(Fraction(0), Fraction(1))
        if node.text not in _CONSTANTS:
            raise NoValueError
        self.is_exact = False
        return _CONSTANTS[node.text]

    def _sum(self, _: Node, terms: list[Number]) -> Number:
        total = reduce(_add, terms)
        if not self.is_exact and _size(total) <= max(map(_size, terms)) * _NEGLIGIBLE:
            return Fraction(0)
        return total

    def _power(self, _: Node, parts: list[Number]) -> Number:
        return self._raised(parts[0], _real(parts[1]))

    def _root(self, _: Node, parts: list[Number]) -> Number:
        return self._raised(parts[0], _real(_inverse(parts[1])))

    def _raised(self, base: Number, exponent: Fraction) -> Number:
        if exponent.denominator == 1:
            return _whole_power(base, exponent.numerator)
        base, index = _real(base), exponent.denominator
        if base < 0 and index % 2 and index <= _HIGHEST_INDEX:
            return _multiply(
                self._raised(-base, exponent), Fraction(-1) ** (exponent.numerator % 2)
            )
        if base < 0 and index == 2 and not self._point:
            root = Complex(Fraction(0), _real(self._raised(-base, Fraction(1, 2))))
            return _whole_power(root, exponent.numerator)
        if base < 0 or _bits(base) * abs(exponent) > MOST_BITS:
            raise NoValueError
        if (exact := exact_root(base, index)) is not None:
            return _whole_power(exact, exponent.numerator)
        if index == 2:
            return _whole_power(self._rounded(_DIGITS.sqrt(_decimal(base))), exponent.numerator)
        logarithm = _DIGITS.multiply(_DIGITS.ln(_decimal(base)), _decimal(exponent))
        return self._rounded(_DIGITS.exp(logarithm))

    def _call(self, node: Node, parts: list[Number]) -> Number:
        first = _real(parts[0])
        if node.text == "abs":
            return abs(first)
        if node.text == "!" and first.denominator == 1 and 0 <= first <= _HIGHEST_FACTORIAL:
            return Fraction(math.factorial(first.numerator))
        if node.text != "log" or first <= 0 or (base := _real(parts[1])) <= 0:
            raise NoValueError
        above, below = (_DIGITS.ln(_decimal(each)) for each in (first, base))
        if not below:
            raise NoValueError
        return self._rounded(_DIGITS.divide(above, below))


def constant_value(node: Node) -> Fraction | None:
    """The value of a real constant. One that had to be rounded is given to 30 places."""
    evaluation = Evaluation({})
    try:
        value = evaluation.real(node)
    except NoValueError:
        return None
    return value if evaluation.is_exact else round(value, 30)


def rational_value(node: Node) -> Fraction | None:
    evaluation = Evaluation({})
    try:
        value = evaluation.real(node)
    except NoValueError:
        return None
    return value if evaluation.is_exact else None


def are_equal(one: Node, other: Node, *, positive: bool = False) -> bool | None:
    """Whether two expressions are equal wherever both are defined. None if that is not known."""
    agreed = 0
    for evaluation, mine, theirs in _values(one, other, positive):
        if not evaluation.agree(mine, theirs):
            return False
        agreed += 1
    return True if agreed >= (2 if names_in(one) or names_in(other) else 1) else None


def constant_ratio(one: Node, other: Node) -> Fraction | None:
    """The number, not zero, that `other` is multiplied by to give `one`, if there is one."""
    ratios: list[Fraction] = []
    for evaluation, mine, theirs in _values(one, other, positive=False):
        if not (isinstance(mine, Fraction) and isinstance(theirs, Fraction) and mine and theirs):
            return None
        ratios.append(mine / theirs)
        if not evaluation.agree(ratios[0], ratios[-1]):
            return None
    return ratios[0] if len(ratios) > 1 else None


def exact_root(value: Fraction, index: int) -> Fraction | None:
    if value in (0, 1):
        return value
    if index > _HIGHEST_INDEX:
        return None
    root = Fraction(_floor_root(value.numerator, index), _floor_root(value.denominator, index))
    return root if root**index == value else None


def _floor_root(whole: int, index: int) -> int:
    if index == 2:
        return math.isqrt(whole)
    root = 1 << -(-whole.bit_length() // index)
    while (better := ((index - 1) * root + whole // root ** (index - 1)) // index) < root:
        root = better
    return int(root)


def _values(one: Node, other: Node, positive: bool) -> Iterator[tuple[Evaluation, Number, Number]]:
    for point in _points([*walk(one), *walk(other)], positive):
        evaluation = Evaluation(point)
        try:
            mine, theirs = evaluation.value(one), evaluation.value(other)
        except NoValueError:
            continue
        yield evaluation, mine, theirs


def _points(nodes: list[Node], positive: bool) -> Iterator[Point]:
    """The points at which two trees are compared (MATH-14).

    They are large and small and of both signs, and none is a number that a school problem would
    use.
    """
    names = sorted({node.text for node in nodes if node.kind == "name"})
    if not names:
        yield {}
        return
    counting: set[str] = set()
    is_rational = True
    for node in nodes:
        if node.kind == "power" and (exponent := node.parts[1]).kind != "number":
            counting |= names_in(exponent)
            is_rational = False
        elif node.kind in ("root", "call") or (node.kind == "power" and node.parts[1].text):
            counting |= names_in(node) if node.text == "!" else set()
            is_rational = False
    for place in range(_POSITIVE_POINTS if positive or is_rational else len(_SCALES)):
        point = {}
        for rank, name in enumerate(names):
            point[name] = _coordinate(place, rank)
            if name in counting:
                point[name] = Fraction(place + 2 + rank * rank * (place + 1))
        yield point


@cache
def _coordinate(place: int, rank: int) -> Fraction:
    share = 7 * rank + place + 11
    sign = -1 if place >= _ALTERNATING_FROM and rank % 2 else 1
    return _SCALES[place] * Fraction(sign * (share + 1), share)


def _real(value: Number) -> Fraction:
    if isinstance(value, Complex):
        raise NoValueError
    return value


def _decimal(value: Fraction) -> Decimal:
    return _DIGITS.divide(value.numerator, value.denominator)


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _bounded(value: Fraction) -> Fraction:
    if _bits(value) > MOST_BITS:
        raise NoValueError
    return value


def _size(value: Number) -> Fraction:
    return abs(value) if isinstance(value, Fraction) else abs(value.real) + abs(value.imag)


def _complex(real: Fraction, imag: Fraction) -> Number:
    return Complex(_bounded(real), _bounded(imag)) if imag else _bounded(real)


def _add(one: Number, other: Number) -> Number:
    if isinstance(one, Complex) or isinstance(other, Complex):
        return _complex(one.real + other.real, Fraction(one.imag + other.imag))
    return _bounded(one + other)


def _multiply(one: Number, other: Number) -> Number:
    if isinstance(one, Complex) or isinstance(other, Complex):
        real = one.real * other.real - one.imag * other.imag
        return _complex(real, one.real * other.imag + one.imag * other.real)
    return _bounded(one * other)


def _inverse(value: Number) -> Number:
    if isinstance(value, Complex):
        norm = value.real**2 + value.imag**2
        return _complex(value.real / norm, -value.imag / norm)
    if not value:
        raise NoValueError
    return 1 / value


def _whole_power(base: Number, exponent: int) -> Number:
    if exponent < 0:
        base, exponent = _inverse(base), -exponent
    if exponent > MOST_BITS or not (base or exponent):
        raise NoValueError
    if isinstance(base, Complex):
        half = _whole_power(_multiply(base, base), exponent // 2) if exponent > 1 else Fraction(1)
        return _multiply(half, base) if exponent % 2 else half
    if (_bits(base) - 1) * exponent > MOST_BITS:
        raise NoValueError
    return _bounded(base**exponent)


_RULES: Final[dict[str, Callable[[Evaluation, Node, list[Number]], Number]]] = {
    "constant": Evaluation._constant,
    "sum": Evaluation._sum,
    "power": Evaluation._power,
    "root": Evaluation._root,
    "call": Evaluation._call,
    "minus": lambda _, __, parts: -parts[0],
    "product": lambda _, __, parts: reduce(_multiply, parts),
    "quotient": lambda _, __, parts: _multiply(parts[0], _inverse(parts[1])),
    "mixed": lambda _, __, parts: _add(parts[0], _multiply(parts[1], _inverse(parts[2]))),
    "measure": lambda _, node, parts: (
        _multiply(parts[0], PERCENT.size) if node.unit == PERCENT else parts[0]
    ),
}
