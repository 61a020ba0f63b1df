"""Amounts as people write them, read exactly, and when two are the same (ANS-4 to ANS-8).

Each reader takes a place among the tokens and gives what stands there with the place after it.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Final

from hornbook_kernel.answers.maths import PERCENT, Unit, read_unit
from hornbook_kernel.answers.roles import Role
from hornbook_kernel.answers.spoken import NumberReader
from hornbook_kernel.answers.tokens import Passage

__all__ = ["PERCENT", "Quantity", "QuantityReader", "unit_named"]

_SIGNS_BEFORE: Final = {"$": "$", "£": "£", "€": "€", "%of": "%"}
_RATES: Final = ("per", "/", "a", "an")
_POWERS: Final = ("square", "sq", "cubic")
_LONGEST_UNIT: Final = 8


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number, perhaps with a unit. `value` counts the `unit`, so 25% has the value 25.

    `written` holds a fraction's numbers as they stood: (6, 8) for 6/8, (2, 1, 4) for 2 1/4.
    """

    value: Fraction
    unit: Unit | None = None
    written: tuple[int, ...] = ()
    other: Fraction | None = None
    """The second reading of `1.250`, when no locale settles it."""
    counts: Unit | None = None
    """The miles of a rate in miles per hour."""

    def same_amount(self, other: "Quantity") -> bool:
        """Whether the two are equal once their units are converted (ANS-8).

        A unit may be left out, but a percentage is always hundredths.
        """
        mine, theirs = self.unit, other.unit
        if mine is None or theirs is None:
            return self.plain_value == other.plain_value
        if mine.dimension == theirs.dimension:
            return self.value * mine.size == other.value * theirs.size
        is_rate_left_out = self.counts == theirs or other.counts == mine
        is_money = {mine, theirs} == {unit_named("£"), unit_named("pound")}
        return (is_rate_left_out or is_money) and self.value == other.value

    def same_figures(self, other: "Quantity") -> bool:
        """Whether the two are written with the same numbers, units aside."""
        return (self.value, self.written) == (other.value, other.written)

    def negated(self) -> "Quantity":
        return replace(self, value=-self.value, other=self.other and -self.other)

    def readings(self) -> list["Quantity"]:
        """The quantity, and its second reading if it has one."""
        return [self, replace(self, value=self.other)] if self.other else [self]

    @property
    def plain_value(self) -> Fraction:
        return self.value / 100 if self.unit == PERCENT else self.value


@lru_cache(maxsize=4096)
def unit_named(word: str) -> Unit | None:
    found = read_unit(word, 0)
    return found[0] if found and found[1] == len(word) else None


class QuantityReader:
    """Finds the quantity, without its sign, that starts at a token."""

    def __init__(self, passage: Passage) -> None:
        self._numbers = NumberReader(passage)
        self._text = passage.text
        self._language = passage.language
        self._tokens = passage.tokens
        self._words = self._numbers.words

    def starts(self) -> set[str]:
        """Give the words of the passage at which a quantity may start."""
        return self._numbers.starts() | _SIGNS_BEFORE.keys()

    def read(self, at: int) -> tuple[Quantity, int] | None:
        """Read what stands at one of the `starts`."""
        if not (found := self._measured(at)):
            unit = self._unit(at + 1) if self._words[at] in ("a", "an") else None
            return unit and self._with_a_half(Quantity(Fraction(1), unit[0]), unit[2])
        first, end = found
        if more := self._with_a_half(first, end):
            return more
        rest = first.unit and self._measured(end + (self._words[end] == "and"))
        if first.unit and rest and (share := _share(rest[0], first.unit)):
            return Quantity(first.value + share, first.unit), rest[1]
        return found

    def _with_a_half(self, first: Quantity, end: int) -> tuple[Quantity, int] | None:
        """Add the half of "two hours and a half" or "dos horas y media", if one follows."""
        if not first.unit or self._language.role(self._words[end]) is not Role.AND:
            return None
        at = end + 1 + (self._words[end + 1] == "a")
        if self._language.parts.get((self._words[at],)) != 2 or self._unit(at + 1):
            return None
        if self._words[at + 1] in ("a", "an", "of"):
            return None
        return Quantity(first.value + Fraction(1, 2), first.unit), at + 1

    def _touches(self, at: int) -> bool:
        """Whether no space stands before this token."""
        return self._tokens[at - 1].end == self._tokens[at].start

    def _measured(self, at: int) -> tuple[Quantity, int] | None:
        sign = _SIGNS_BEFORE.get(self._words[at], "")
        if not (found := self._numbers.read(at + bool(sign))):
            return None
        number, end = Quantity(found.value, None, found.written, found.other), found.end
        if sign == self._words[end] == "$" and self._touches(end):  # LaTeX, not money
            sign, end = "", end + 1
        if measured := self._unit(end):
            unit, counts, end = measured
            return replace(number, unit=unit, counts=counts), end
        if sign:
            if self._words[end] in _RATES and (rate := self._unit(end + 1)):
                return self._per(number, sign, rate[0]), rate[2]
            return replace(number, unit=unit_named(sign)), end
        return None if self._numbers.is_ordinary_word(at, end) else (number, end)

    def _per(self, number: Quantity, sign: str, under: Unit) -> Quantity:
        """Make a rate of money that has its sign before the number, as in "$5 an hour"."""
        money = unit_named(sign)
        return replace(number, unit=money and money.times(under, -1), counts=money)

    def _unit(self, at: int) -> tuple[Unit, Unit | None, int] | None:
        """The unit, what it counts if it is a rate, and the token after it."""
        name, following = self._words[at], self._words[at + 1]
        if not name or (name == "in" and following.isalnum()):
            return None
        if name in _SIGNS_BEFORE and following[-1:].isdigit():
            return None
        first = unit_named(self._spelling(at))
        if first is None and name not in _POWERS:
            return None
        text, ends = "", {}
        for place in range(at, min(at + _LONGEST_UNIT, len(self._tokens))):
            is_spaced = place > at and not self._touches(place) and self._words[place - 1] != "^"
            text += " " * is_spaced + self._spelling(place)
            ends[len(text)] = place + 1
        found = read_unit(text, 0)
        if not found or found[1] not in ends:
            return None
        end = ends[found[1]]
        is_rate = any(word in _RATES for word in self._words[at:end])
        return found[0], first if is_rate else None, end

    def _spelling(self, at: int) -> str:
        """A token with its letter case, which tells mW from MW, unless it was respelled."""
        token = self._tokens[at]
        written = self._text[token.start : token.end]
        return written if written.lower() == token.text else token.text


def _share(rest: Quantity, unit: Unit) -> Fraction | None:
    """A smaller amount as a part of one larger unit, if it is less than one.

    The 50 cents of "4 dollars and 50 cents" is half a dollar.
    """
    if rest.unit is None or rest.unit.dimension != unit.dimension or rest.unit.size >= unit.size:
        return None
    share = rest.value * rest.unit.size / unit.size
    return share if share < 1 else None
