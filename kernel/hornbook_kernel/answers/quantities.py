"""Amounts as people write them, read exactly, and when two are the same (ANS-4 to ANS-8).

Each reader takes a place among the tokens and gives what stands there with the place after it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Final

from hornbook_kernel.answers.tokens import Token
from hornbook_kernel.answers.vocabulary import NUMBERS, PARTS, SCALES, UNITS

_NUMERAL: Final = re.compile(r"[0-9]{1,30}|[0-9]{0,30}\.[0-9]{1,30}")
_CURRENCY_SIGNS: Final = ("$", "£", "€")
_POWERS: Final = {"square": 2, "sq": 2, "cubic": 3}
_MOST_SPOKEN_DECIMALS: Final = 30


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

    def read(self, at: int) -> tuple[Quantity, int] | None:
        if not (found := self._measured(at)):
            return None
        first, end = found
        rest = first.unit and self._measured(end + (self._word(end) == "and"))
        if first.unit and rest and (share := _share(rest[0], first.unit)):
            return Quantity(first.value + share, first.unit), rest[1]
        return found

    def _word(self, at: int) -> str:
        return self._tokens[at].text if at < len(self._tokens) else ""

    def _touches(self, at: int) -> bool:
        """Whether no space stands before this token."""
        return self._tokens[at - 1].end == self._tokens[at].start

    def _past_hyphen(self, at: int) -> int:
        joins = self._word(at) == "-" and self._word(at + 1)
        return at + 1 if joins and self._touches(at) and self._touches(at + 1) else at

    def _measured(self, at: int) -> tuple[Quantity, int] | None:
        sign = self._word(at) if self._word(at) in _CURRENCY_SIGNS else ""
        if not (found := self._number(at + bool(sign))):
            return None
        number, end = found
        if sign == self._word(end) == "$" and self._touches(end):  # LaTeX, not money
            sign, end = "", end + 1
        unit, end = self._unit(end) or (NAMED_UNITS.get(sign), end)
        if unit is None:
            return number, end
        if self._word(end) in ("per", "/", "a", "an") and (rate := self._unit(end + 1)):
            unit, end = replace(unit, per=rate[0]), rate[1]
        return replace(number, unit=unit), end

    def _unit(self, at: int) -> tuple[Unit, int] | None:
        power = _POWERS.get(self._word(at), 1)
        at += power > 1
        name, following = self._word(at), self._word(at + 1)
        if name not in NAMED_UNITS or (name == "in" and power == 1 and following.isalnum()):
            return None
        if name in _CURRENCY_SIGNS and _NUMERAL.fullmatch(following):
            return None
        if following == "^" and self._word(at + 2) in ("2", "3"):
            power, at = int(self._word(at + 2)), at + 2
        return replace(NAMED_UNITS[name], power=power), at + 1

    def _number(self, at: int) -> tuple[Quantity, int] | None:
        if fraction := self._fraction(at):
            return fraction
        if not (cardinal := self._cardinal(at)):
            return None
        whole, end = cardinal
        part = self._fraction(end + 1 if self._word(end) == "and" else self._past_hyphen(end))
        if part and whole.denominator == 1 and part[0].value < 1:
            return Quantity(whole + part[0].value, None, (int(whole), *part[0].written)), part[1]
        return Quantity(whole), end

    def _fraction(self, at: int) -> tuple[Quantity, int] | None:
        word = self._word(at)
        if word == "half":
            return _over(Fraction(1), (Fraction(2), at + 1 + (self._word(at + 1) in ("a", "an"))))
        if word in ("a", "an"):
            return _over(Fraction(1), self._part(at + 1))
        if not (numerator := self._cardinal(at + (word == "frac"))):
            return None
        top, at = numerator
        if word == "frac":
            return _over(top, self._cardinal(at))
        if (self._word(at), self._word(at + 1)) == ("out", "of"):
            return _over(top, self._cardinal(at + 2))
        if self._word(at) in ("/", "over"):
            found = _over(top, self._cardinal(at + 1))
            return found and (found[0], found[1] + (self._word(found[1]) in ("th", "ths")))
        part = self._part(self._past_hyphen(at))
        if part and word.isdigit() and top != 1 and not self._word(part[1] - 1).endswith("s"):
            return None  # "4 fifth graders"
        return _over(top, part)

    def _part(self, at: int) -> tuple[Fraction, int] | None:
        """A spoken denominator, such as "eighths" or "twenty-fifths"."""
        tens = NUMBERS.get(self._word(at), 0)
        tens, at = (tens, self._past_hyphen(at + 1)) if tens >= 20 else (0, at)
        part = PARTS.get(self._word(at).removesuffix("s"))
        return (Fraction(tens + part), at + 1) if part and (not tens or part < 10) else None

    def _cardinal(self, at: int) -> tuple[Fraction, int] | None:
        word = self._word(at)
        if _NUMERAL.fullmatch(word):
            scale = SCALES.get(self._word(at + 1))
            return (Fraction(word) * scale, at + 2) if scale else (Fraction(word), at + 1)
        whole, end = self._spoken(at, max(SCALES.values()))
        if self._word(end) == "point":
            digits = ""
            while len(digits) < _MOST_SPOKEN_DECIMALS:
                if (digit := NUMBERS.get(self._word(end + 1 + len(digits)), 10)) > 9:
                    break
                digits += str(digit)
            if digits:
                end += 1 + len(digits)
                scale = SCALES.get(self._word(end), 1)
                return Fraction(f"{whole}.{digits}") * scale, end + (scale > 1)
        return (Fraction(whole), end) if end > at else None

    def _spoken(self, at: int, largest: int) -> tuple[int, int]:
        """A whole number in words with no scale above `largest`. It ends at `at` if none."""
        word, end = self._word(at), at + 1
        if word == "a" and self._word(end) in SCALES:
            value = 1
        elif word in NUMBERS:
            value = NUMBERS[word]
            after = self._past_hyphen(end)
            if value >= 20 and 0 < (ones := NUMBERS.get(self._word(after), 0)) < 10:
                value, end = value + ones, after + 1
        else:
            return 0, at
        while value < (scale := SCALES.get(self._word(end), 0)) <= largest and value:
            start = end + 1 + (self._word(end + 1) == "and" and self._word(end + 2) in NUMBERS)
            rest, after = self._spoken(start, scale - 1)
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
