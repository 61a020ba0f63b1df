"""Doubles: reading them from text, printing them and rounding them."""

import math
import re
from typing import Final

from hornbook_kernel.values.text import trim

LARGEST_EXACT: Final = 2**53

_DECIMAL: Final = re.compile(
    r"[+-]?(?:Infinity|(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++)(?:[eE][+-]?[0-9]++)?)"
)
_PREFIXED: Final = re.compile(r"0(?:[xX][0-9a-fA-F]+|[oO][0-7]+|[bB][01]+)")


def nearest_double(whole: int) -> float:
    try:
        return float(whole)
    except OverflowError:
        return math.inf if whole > 0 else -math.inf


def text_number(text: str) -> float:
    """The number that the whole text spells, 0 for blank text, else NaN."""
    text = trim(text)
    if not text:
        return 0.0
    if _DECIMAL.fullmatch(text):
        return float(text)
    if _PREFIXED.fullmatch(text):
        return nearest_double(int(text, 0))
    return math.nan


def number_text(number: float) -> str:
    """The shortest digits that read back as the number, with an exponent only at the extremes."""
    if abs(number) <= LARGEST_EXACT and number == int(number):
        return str(int(number))
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"
    mantissa, _, exponent = repr(abs(number)).partition("e")
    sign = "-" if number < 0 else ""
    if not exponent:
        return sign + mantissa.removesuffix(".0")
    digits, power = mantissa.replace(".", ""), int(exponent)
    if 0 <= power < 21:
        return sign + digits.ljust(power + 1, "0")
    if -7 < power < 0:
        return f"{sign}0.{'0' * (-power - 1)}{digits}"
    return f"{sign}{mantissa}e{power:+d}"


def round_half_up(number: float) -> float:
    """The nearest whole number, a tie going toward positive infinity."""
    if not math.isfinite(number):
        return number
    below = math.floor(number)
    return math.copysign(below + 1 if number - below >= 0.5 else below, number)
