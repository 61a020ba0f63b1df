"""A problem like the learner's, for a worked example that cannot show their answer (LADDER-5 on).

Candidates are drawn from a generator seeded by the problem, so the kernel stays deterministic.
One is kept when it has the same shape and none of its working holds the learner's answer.
"""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from typing import Final

from hornbook_kernel.teaching.diagnosis import Kind, Number, Problem
from hornbook_kernel.teaching.diagnosis.numbers import as_decimal, decimal, fraction, mixed, whole

LONGEST_OPERAND: Final = 7
"""In characters. With two such operands, every result is exact in a double."""

_ROUNDS: Final = 4000
_ROUNDS_FOR_MORE: Final = 400
_MOST_PROBLEMS: Final = 6
_WORD: Final = 2**32


@lru_cache(maxsize=256)
def similar_problems(problem: Problem) -> tuple[Problem, ...]:
    """The first few similar problems, in the order drawn. There may be none."""
    if max(len(str(problem.a)), len(str(problem.b))) > LONGEST_OPERAND:
        return ()
    shape = _shape(problem)
    seen: set[Problem] = set()
    kept: list[Problem] = []
    for rounds, candidate in _candidates(problem):
        if len(kept) == _MOST_PROBLEMS or (kept and rounds >= _ROUNDS_FOR_MORE):
            break
        if (
            candidate not in seen
            and _shape(candidate) == shape
            and _keeps_apart(candidate, problem)
        ):
            kept.append(candidate)
        seen.add(candidate)
    return tuple(kept)


def answer_text(problem: Problem) -> str:
    """The result, written as the operands are."""
    result, kinds = problem.result, {problem.a.kind, problem.b.kind}
    if result > 1 and result.denominator > 1 and (kinds == {Kind.WHOLE} or Kind.MIXED in kinds):
        return str(mixed(*divmod(result.numerator, result.denominator), result.denominator))
    is_decimal = Kind.DECIMAL in kinds and kinds <= {Kind.DECIMAL, Kind.WHOLE}
    return str((as_decimal(result) if is_decimal else None) or result)


class _Draws:
    """LADDER-6: FNV-1a for the seed, and then a linear congruential generator."""

    def __init__(self, problem: Problem) -> None:
        self._seed = 2166136261
        for character in f"{problem.a}{problem.operator}{problem.b}":
            self._seed = (self._seed ^ ord(character)) * 16777619 % _WORD

    def between(self, low: int, high: int) -> int:
        self._seed = (self._seed * 1664525 + 1013904223) % _WORD
        return low + (self._seed >> 12) % (high - low + 1)

    def digits(self, count: int) -> int:
        value = self.between(1, 9)
        for _ in range(count - 1):
            value = value * 10 + self.between(0, 9)
        return value


def _candidates(problem: Problem) -> Iterator[tuple[int, Problem]]:
    draws = _Draws(problem)
    largest_bottom = 2 + max(5, problem.a.bottom, problem.b.bottom)
    kept_a, kept_b = _kept_operands(problem)
    for rounds in range(_ROUNDS):
        a = problem.a if kept_a else _draw_like(problem.a, draws, largest_bottom)
        b = problem.b if kept_b else _draw_like(problem.b, draws, largest_bottom)
        if a and b:
            yield rounds, Problem(a, problem.operator, b)


def _kept_operands(problem: Problem) -> tuple[bool, bool]:
    """Whether each operand stays as it is. A power of ten does, as it is what is practised."""
    keeps_b = problem.operator in "×÷" and _is_power_of_ten(problem.b)
    return problem.operator == "×" and not keeps_b and _is_power_of_ten(problem.a), keeps_b


def _is_power_of_ten(number: Number) -> bool:
    return not number.has_fraction and number.value != 1 and str(number).strip("0.") == "1"


def _draw_like(number: Number, draws: _Draws, largest_bottom: int) -> Number | None:
    length = len(str(number.whole))
    if number.kind is Kind.WHOLE:
        return whole(number.sign * (draws.between(2, 9) if length == 1 else draws.digits(length)))
    if number.kind is Kind.DECIMAL:
        digits = draws.digits(length) if number.whole else 0
        for place in range(1, number.places + 1):
            digits = digits * 10 + draws.between(1 if place == number.places else 0, 9)
        return decimal(number.sign * digits, number.places)
    bottom = draws.between(2, largest_bottom)
    is_proper = number.top < number.bottom
    top = draws.between(1, bottom - 1) if is_proper else draws.between(bottom + 1, 2 * bottom)
    if gcd(top, bottom) > 1:
        return None
    if number.kind is Kind.MIXED:
        return mixed(number.sign * draws.between(1, 9), top, bottom)
    return fraction(number.sign * top, bottom)


def _shape(problem: Problem) -> Hashable:
    """What makes a problem the kind that it is, beyond what the draws already keep (LADDER-7)."""
    a, b, result = problem.a, problem.b, problem.result
    general = (
        abs(a.value) > abs(b.value),
        result < 0,
        result.denominator == 1,
        _kept_operands(problem),
    )
    if a.has_fraction and b.has_fraction:
        low, high = sorted((a.bottom, b.bottom))
        return general, low == high, high % low == 0
    if a.kind is b.kind is Kind.WHOLE:
        return general, _whole_number_shape(problem)
    return general, problem.operator == "÷" and not a.has_fraction and _ends_soon(result)


def _whole_number_shape(problem: Problem) -> Hashable:
    a, b = problem.a.whole, problem.b.whole
    if problem.operator == "+":
        return any(x + y > 9 for x, y in _columns(a, b))
    if problem.operator == "-":
        return any(x < y for x, y in _columns(a, b)), "0" in str(a)
    if problem.operator == "×":
        return "0" in str(a), "0" in str(b)
    return len(str(a // b)), "0" in str(a // b)


def _ends_soon(value: Fraction) -> bool:
    return 1000 % value.denominator == 0


def _columns(a: int, b: int) -> list[tuple[int, int]]:
    width = len(str(max(a, b)))
    return [(int(x), int(y)) for x, y in zip(f"{a:0{width}}", f"{b:0{width}}", strict=True)]


def _keeps_apart(candidate: Problem, problem: Problem) -> bool:
    """Whether the candidate and its working avoid the learner's numbers and answer (LADDER-8)."""
    pairs = zip((candidate.a, candidate.b), _kept_operands(problem), strict=True)
    new = {candidate.result, *(number.value for number, is_kept in pairs if not is_kept)}
    if not new.isdisjoint((problem.a.value, problem.b.value, problem.result)):
        return False
    is_quotient = problem.operator == "÷" and problem.a.kind is problem.b.kind is Kind.WHOLE
    if is_quotient and 0 < int(problem.result) == int(candidate.result):
        return False
    return problem.result not in set(_working(candidate))


def _working(problem: Problem) -> Iterator[Fraction | int]:
    """Every number that the usual written methods meet on the way to the result."""
    a, b, result = problem.a, problem.b, problem.result
    yield from (abs(a.value), abs(b.value), result, -result, result.numerator, result.denominator)
    if a.has_fraction or b.has_fraction:
        yield from _fraction_working(problem)
    else:
        places = max(a.places, b.places) if problem.operator != "×" else 0
        x, y = (n.digits * 10 ** max(0, places - n.places) for n in (a, b))
        yield from (x, y, abs(problem.apply(x, y)), a.whole, b.whole)
        for value in _column_working(x, problem.operator, y):
            yield from (value, Fraction(value, 10 ** (places or a.places + b.places)))


def _fraction_working(problem: Problem) -> Iterator[Fraction | int]:
    a, b = problem.a, problem.b
    (p, q), (r, s) = (abs(n.value).as_integer_ratio() for n in (a, b))
    parts = Fraction(a.top, a.bottom), Fraction(b.top, b.bottom)
    yield from (p, q, r, s, a.whole, a.top, b.whole, b.top, *parts)
    if problem.operator in "×÷":
        yield from (p * r, q * s) if problem.operator == "×" else (p * s, q * r, Fraction(s, r))
        return
    yield from (abs(problem.apply(a.whole, b.whole)), abs(problem.apply(*parts)))
    for bottom in (lcm(q, s), q * s):
        tops = p * bottom // q, r * bottom // s
        yield from (bottom, bottom // q, bottom // s, *tops, sum(tops), abs(tops[0] - tops[1]))


def _column_working(a: int, operator: str, b: int) -> Iterator[int]:
    yield from (*_place_values(a), *_place_values(b), *map(int, f"{a}{b}"))
    if operator in "+-":
        for power, (x, y) in enumerate(reversed(_columns(a, b))):
            # With and without a carry, or with and without a borrow.
            sums = (
                (x + y, x + y + 1) if operator == "+" else (x + 10, (x - y) % 10, (x - y - 1) % 10)
            )
            yield from (*sums, *(value * 10**power for value in sums))
    elif operator == "×":
        yield from (int(x) * int(y) for x in str(a) for y in str(b))
        yield from (x * y for x in (a, *_place_values(a)) for y in (b, *_place_values(b)))
        yield from (a * int(digit) for digit in str(b))
    else:
        left = 0
        for digit in str(a):
            brought_down = left * 10 + int(digit)
            quotient, left = divmod(brought_down, b)
            yield from (brought_down, quotient, quotient * b, left)


def _place_values(number: int) -> list[int]:
    return [int(digit) * 10**power for power, digit in enumerate(reversed(str(number)))]
