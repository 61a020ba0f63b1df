"""Amounts as people write them, read exactly, and when two are the same (ANS-4 to ANS-8).

Each reader takes a place among the tokens and gives what stands there with the place after it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import takewhile
from typing import Final

from hornbook_kernel.answers.tokens import Token
from hornbook_kernel.answers.vocabulary import NUMBERS, PARTS, SCALES, UNITS

_NUMERAL: Final = re.compile(r"[0-9]{1,30}|[0-9]{0,30}\.[0-9]{1,30}")
_DIGITS: Final = re.compile(r"[0-9]{1,30}")
_CURRENCY_SIGNS: Final = ("$", "£", "€")
_POWERS: Final = {"square": 2, "sq": 2, "cubic": 3}
_OPENERS: Final = frozenset({*NUMBERS, *_CURRENCY_SIGNS, "a", "an", "half", "frac", "point"})
_LARGEST_SCALE: Final = max(SCALES.values())
_LOOKAHEAD: Final = 30
_exactly: Final = lru_cache(maxsize=1024)(Fraction)


@dataclass(frozen=True, slots=True)
class Unit:
    """`size` is in the base unit of the `measure`. A rate has the unit it is `per`."""

    measure: str
    size: Fraction
    power: int = 1
    per: "Unit | None" = None


NAMED_UNITS: Final = {
    name: Unit(measure, Fraction(size)) for name, (measure, size) in UNITS.items()
}
PERCENT: Final = NAMED_UNITS["%"]


@dataclass(frozen=True, slots=True)
class Quantity:
    """`value` counts the `unit`, so 25% has the value 25.

    `written` holds a fraction's numbers as they stood: (6, 8) for 6/8, (2, 1, 4) for 2 1/4.
    """

    value: Fraction
    unit: Unit | None = None
    written: tuple[int, ...] = ()

    def same_amount(self, other: "Quantity") -> bool:
        """ANS-8. A unit may be left out, but a percentage is always hundredths."""
        mine, theirs = self.unit, other.unit
        if mine is None or theirs is None:
            return self.plain_value == other.plain_value
        return (
            (mine.measure, mine.power) == (theirs.measure, theirs.power)
            and (mine.per is None or theirs.per is None or mine.per == theirs.per)
            and self.value * mine.size**mine.power == other.value * theirs.size**theirs.power
        )

    def same_figures(self, other: "Quantity") -> bool:
        """Whether the two are written with the same numbers, units aside."""
        return (self.value, self.written) == (other.value, other.written)

    @property
    def plain_value(self) -> Fraction:
        return self.value / 100 if self.unit == PERCENT else self.value


class QuantityReader:
    """Finds the quantity, without its sign, that starts at a token."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = tokens
        self._words = [token.text for token in tokens] + [""] * _LOOKAHEAD

    def read(self, at: int) -> tuple[Quantity, int] | None:
        word = self._words[at]
        if not (word[-1].isdigit() or word in _OPENERS) or not (found := self._measured(at)):
            return None
        first, end = found
        rest = first.unit and self._measured(end + (self._words[end] == "and"))
        if first.unit and rest and (share := _share(rest[0], first.unit)):
            return Quantity(first.value + share, first.unit), rest[1]
        return found

    def _touches(self, at: int) -> bool:
        """Whether no space stands before this token."""
        return self._tokens[at - 1].end == self._tokens[at].start

    def _past_hyphen(self, at: int) -> int:
        joins = self._words[at] == "-" and self._words[at + 1]
        return at + 1 if joins and self._touches(at) and self._touches(at + 1) else at

    def _measured(self, at: int) -> tuple[Quantity, int] | None:
        sign = self._words[at] if self._words[at] in _CURRENCY_SIGNS else ""
        if not (found := self._number(at + bool(sign))):
            return None
        number, end = found
        if sign == self._words[end] == "$" and self._touches(end):  # LaTeX, not money
            sign, end = "", end + 1
        unit, end = self._unit(end) or (NAMED_UNITS.get(sign), end)
        if unit is None:
            return number, end
        if self._words[end] in ("per", "/", "a", "an") and (rate := self._unit(end + 1)):
            unit, end = replace(unit, per=rate[0]), rate[1]
        return replace(number, unit=unit), end

    def _unit(self, at: int) -> tuple[Unit, int] | None:
        power = _POWERS.get(self._words[at], 1)
        at += power > 1
        name, following = self._words[at], self._words[at + 1]
        if name not in NAMED_UNITS or (name == "in" and power == 1 and following.isalnum()):
            return None
        if name in _CURRENCY_SIGNS and _NUMERAL.fullmatch(following):
            return None
        if following == "^" and self._words[at + 2] in ("2", "3"):
            power, at = int(self._words[at + 2]), at + 2
        return replace(NAMED_UNITS[name], power=power), at + 1

    def _number(self, at: int) -> tuple[Quantity, int] | None:
        if not (found := self._fraction(at) or self._mixed(at)):
            return None
        number, end = found
        scale = SCALES.get(self._words[end])
        return (Quantity(number.value * scale), end + 1) if scale else found

    def _mixed(self, at: int) -> tuple[Quantity, int] | None:
        if not (decimal := self._decimal(at)):
            return None
        whole, end = decimal
        part = self._fraction(end + 1 if self._words[end] == "and" else self._past_hyphen(end))
        if part and whole.denominator == 1 and part[0].value < 1:
            return Quantity(whole + part[0].value, None, (int(whole), *part[0].written)), part[1]
        return Quantity(whole), end

    def _fraction(self, at: int) -> tuple[Quantity, int] | None:
        word = self._words[at]
        if word == "half":
            return _over(Fraction(1), (Fraction(2), at + 1 + (self._words[at + 1] in ("a", "an"))))
        if word in ("a", "an"):
            return _over(Fraction(1), self._part(at + 1))
        if not (numerator := self._cardinal(at + (word == "frac"))):
            return None
        top, at = numerator
        if word == "frac":
            return _over(top, self._cardinal(at))
        if (self._words[at], self._words[at + 1]) == ("out", "of"):
            return _over(top, self._cardinal(at + 2))
        if self._words[at] in ("/", "over"):
            found = _over(top, self._cardinal(at + 1))
            return found and (found[0], found[1] + (self._words[found[1]] in ("th", "ths")))
        part = self._part(self._past_hyphen(at))
        if part and word.isdigit() and top != 1 and not self._words[part[1] - 1].endswith("s"):
            return None  # "4 fifth graders"
        return _over(top, part)

    def _part(self, at: int) -> tuple[Fraction, int] | None:
        """A spoken denominator, such as "eighths", "12ths" or "twenty-fifths"."""
        if self._words[at + 1] == "ths" and (numeral := self._cardinal(at)):
            return numeral[0], at + 2
        tens = NUMBERS.get(self._words[at], 0)
        tens, at = (tens, self._past_hyphen(at + 1)) if tens >= 20 else (0, at)
        part = PARTS.get(self._words[at].removesuffix("s"))
        return (Fraction(tens + part), at + 1) if part and (not tens or part < 10) else None

    def _decimal(self, at: int) -> tuple[Fraction, int] | None:
        found = self._cardinal(at)
        whole, end = found or (_exactly(0), at)
        if self._words[end] != "point":
            return found
        words = (self._words[end + offset] for offset in range(1, _LOOKAHEAD))
        digits = list(takewhile(_DIGITS.fullmatch, (str(NUMBERS.get(w, w)) for w in words)))
        return (whole + Fraction("." + "".join(digits)), end + 1 + len(digits)) if digits else found

    def _cardinal(self, at: int) -> tuple[Fraction, int] | None:
        if _NUMERAL.fullmatch(word := self._words[at]):
            return _exactly(word), at + 1
        whole, end = self._spoken(at, _LARGEST_SCALE)
        return (_exactly(whole), end) if end > at else None

    def _spoken(self, at: int, largest: int) -> tuple[int, int]:
        """A whole number in words with no scale above `largest`. It ends at `at` if none."""
        word, end = self._words[at], at + 1
        if word == "a" and self._words[end] in SCALES:
            value = 1
        elif word in NUMBERS:
            value = NUMBERS[word]
            after = self._past_hyphen(end)
            if value >= 20 and 0 < (ones := NUMBERS.get(self._words[after], 0)) < 10:
                value, end = value + ones, after + 1
        else:
            return 0, at
        while value < (scale := SCALES.get(self._words[end], 0)) <= largest and value:
            is_joined = self._words[end + 1] in ("and", ",") and self._words[end + 2] in NUMBERS
            rest, after = self._spoken(end + 1 + is_joined, scale - 1)
            if SCALES.get(self._words[after]) == scale:  # "one hundred, two hundred"
                rest, after = 0, end + 1
            value, end = value * scale + rest, after
        return value, end


def _over(top: Fraction, under: tuple[Fraction, int] | None) -> tuple[Quantity, int] | None:
    if under is None:
        return None
    bottom, end = under
    if not bottom or top.denominator != 1 or bottom.denominator != 1:
        return None
    return Quantity(top / bottom, None, (int(top), int(bottom))), end


def _share(rest: Quantity, unit: Unit) -> Fraction | None:
    """The 50 cents of "4 dollars and 50 cents", in dollars."""
    if rest.unit is None or rest.unit.measure != unit.measure or rest.unit.size >= unit.size:
        return None
    share = rest.value * rest.unit.size / unit.size
    return share if share < 1 and unit == Unit(unit.measure, unit.size) else None
