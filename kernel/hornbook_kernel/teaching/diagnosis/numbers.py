"""A number with the way in which it is written, since 2/10 and 1/5 show different working."""

from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from math import floor
from typing import Final

_MOST_PLACES: Final = 60


class Kind(Enum):
    WHOLE = auto()
    DECIMAL = auto()
    FRACTION = auto()
    MIXED = auto()


@dataclass(frozen=True, slots=True)
class Number:
    """A number and its written parts.

    Only `value` has a sign. A part that the kind lacks is 0, or 1 for `bottom`.
    """

    value: Fraction
    kind: Kind
    whole: int
    top: int = 0
    bottom: int = 1
    places: int = 0

    @property
    def sign(self) -> int:
        return -1 if self.value < 0 else 1

    @property
    def has_fraction(self) -> bool:
        return self.kind in (Kind.FRACTION, Kind.MIXED)

    @property
    def digits(self) -> int:
        """The digits of a whole number or a decimal, read without the point: 305 for 3.05."""
        return int(abs(self.value) * 10**self.places)

    @property
    def tail(self) -> int:
        """The digits after the point, read as a whole number: 5 for 3.05."""
        return int(self.digits % 10**self.places)

    def __str__(self) -> str:
        size = {
            Kind.WHOLE: f"{self.whole}",
            Kind.DECIMAL: f"{self.whole}.{self.tail:0{self.places}}",
            Kind.FRACTION: f"{self.top}/{self.bottom}",
            Kind.MIXED: f"{self.whole} {self.top}/{self.bottom}",
        }[self.kind]
        return f"-{size}" if self.value < 0 else size


def whole(value: int) -> Number:
    return Number(Fraction(value), Kind.WHOLE, abs(value))


def decimal(digits: int, places: int) -> Number:
    """`decimal(-305, 2)` is -3.05. With no places it is a whole number."""
    if not places:
        return whole(digits)
    scale = 10**places
    return Number(Fraction(digits, scale), Kind.DECIMAL, abs(digits) // scale, places=places)


def fraction(top: int, bottom: int) -> Number:
    return Number(Fraction(top, bottom), Kind.FRACTION, 0, abs(top), abs(bottom))


def mixed(wholes: int, top: int, bottom: int) -> Number:
    """Make a mixed number with the sign of `wholes`, or a fraction if `wholes` is 0."""
    if not wholes:
        return fraction(top, bottom)
    size = abs(wholes) + Fraction(top, bottom)
    return Number(size if wholes > 0 else -size, Kind.MIXED, abs(wholes), top, bottom)


def as_decimal(value: Fraction) -> Number | None:
    """The value with the fewest places that hold it, if its decimal ends."""
    if 10**_MOST_PLACES % value.denominator:
        return None
    places = next(n for n in range(_MOST_PLACES + 1) if not 10**n % value.denominator)
    return decimal(int(value * 10**places), places)


def is_rounding(number: Number, value: Fraction) -> bool:
    """Whether a decimal is the value, cut or rounded half up at its last place (DIAG-7)."""
    scaled = abs(value) * 10**number.places
    return (
        number.kind is Kind.DECIMAL
        and (number.value < 0) == (value < 0)
        and number.digits in (floor(scaled), floor(scaled + Fraction(1, 2)))
    )
