"""Amounts as people write them, read exactly, and when two are the same (ANS-4 to ANS-8).

Each reader takes a place among the tokens and gives what stands there with the place after it.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Final

from hornbook_kernel.answers.languages import notation
from hornbook_kernel.answers.spoken import NumberReader
from hornbook_kernel.answers.tokens import Passage

_SIGNS_BEFORE: Final = {"$": "$", "£": "£", "€": "€", "%of": "%"}
_POWERS: Final = {"square": 2, "sq": 2, "cubic": 3}


@dataclass(frozen=True, slots=True)
class Unit:
    """`size` is in the base unit of the `measure`. A rate has the unit it is `per`."""

    measure: str
    size: Fraction
    power: int = 1
    per: "Unit | None" = None


NAMED_UNITS: Final = {
    name: Unit(row["measure"], Fraction(row["size"]))
    for row in notation()["units"]
    for name in row["names"]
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
    other: Fraction | None = None
    """The second reading of `1.250`, when no locale settles it."""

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

    def negated(self) -> "Quantity":
        return replace(self, value=-self.value, other=self.other and -self.other)

    def readings(self) -> list["Quantity"]:
        """The quantity, and its second reading if it has one."""
        return [self, replace(self, value=self.other)] if self.other else [self]

    @property
    def plain_value(self) -> Fraction:
        return self.value / 100 if self.unit == PERCENT else self.value


def is_unit_name(word: str) -> bool:
    return word in NAMED_UNITS


class QuantityReader:
    """Finds the quantity, without its sign, that starts at a token."""

    def __init__(self, passage: Passage) -> None:
        self._numbers = NumberReader(passage)
        self._tokens = passage.tokens
        self._words = self._numbers.words

    def read(self, at: int) -> tuple[Quantity, int] | None:
        if not (found := self._measured(at)):
            return None
        first, end = found
        rest = first.unit and self._measured(end + (self._words[end] == "and"))
        if first.unit and rest and (share := _share(rest[0], first.unit)):
            return Quantity(first.value + share, first.unit), rest[1]
        return found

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
        unit, end = self._unit(end) or (NAMED_UNITS.get(sign), end)
        if unit is None:
            return None if self._numbers.is_ordinary_word(at, end) else (number, end)
        if self._words[end] in ("per", "/", "a", "an") and (rate := self._unit(end + 1)):
            unit, end = replace(unit, per=rate[0]), rate[1]
        return replace(number, unit=unit), end

    def _unit(self, at: int) -> tuple[Unit, int] | None:
        power = _POWERS.get(self._words[at], 1)
        at += power > 1
        name, following = self._words[at], self._words[at + 1]
        if name not in NAMED_UNITS or (name == "in" and power == 1 and following.isalnum()):
            return None
        if name in _SIGNS_BEFORE and following[-1:].isdigit():
            return None
        if following == "^" and self._words[at + 2] in ("2", "3"):
            power, at = int(self._words[at + 2]), at + 2
        return replace(NAMED_UNITS[name], power=power), at + 1


def _share(rest: Quantity, unit: Unit) -> Fraction | None:
    """The 50 cents of "4 dollars and 50 cents", in dollars."""
    if rest.unit is None or rest.unit.measure != unit.measure or rest.unit.size >= unit.size:
        return None
    share = rest.value * rest.unit.size / unit.size
    return share if share < 1 and unit == Unit(unit.measure, unit.size) else None
