"""The one reader of numbers in digits, with their thousands and decimal marks (ANS-2)."""

import re
from fractions import Fraction
from typing import Final, NamedTuple

from hornbook_kernel.answers.languages import Locale

_MOST_DIGITS: Final = 60
_LEADING: Final = r"(?<![0-9],)[1-9][0-9]{0,2}"
_COMMA: Final = r"(?:,|\{,\})"
_SPACE: Final = r"(?:[ \u00a0\u2009\u202f]|\\,)"
_PLAIN: Final = r"(?=\.?[0-9])(?P<whole>[0-9]*)(?:\.(?P<decimals>[0-9]+))?"


def _grouped(gap: str, mark: str) -> str:
    return (
        rf"(?P<whole>{_LEADING}(?:{gap}[0-9]{{3}}){{1,9}})(?:{mark}(?P<decimals>[0-9]+))?(?![0-9])"
    )


_AMBIGUOUS: Final = re.compile(
    rf"(?P<whole>{_LEADING})(?P<mark>\.|{_COMMA})(?P<decimals>[0-9]{{3}})(?![.,]?[0-9]|\{{,)"
)
_WITH_COMMAS: Final = tuple(
    re.compile(pattern)
    for pattern in (
        _grouped(_COMMA, r"\."),
        rf"{_grouped(r'[.]', _COMMA)}(?!\.[0-9])",
        _grouped(_SPACE, rf"(?:\.|{_COMMA})"),
        r"(?P<whole>[1-9][0-9]?(?:,[0-9]{2}){1,9},[0-9]{3})(?:\.(?P<decimals>[0-9]+))?(?![0-9])",
        rf"(?<![0-9][,/])(?P<whole>[0-9]++){_COMMA}(?P<decimals>[0-9]++)(?![,.][0-9])",
        _PLAIN,
    )
)
_WITHOUT_COMMAS: Final = (re.compile(_grouped(_SPACE, r"\.")), re.compile(_PLAIN))
_ONLY_DIGITS: Final = re.compile(
    r"[0-9]{1,30}+(?![0-9]|(?:[., \u00a0\u2009\u202f]|\\,|\{,\})[0-9])"
)
_NOT_A_DIGIT: Final = re.compile("[^0-9]+")


class Numeral(NamedTuple):
    value: Fraction
    end: int
    places: int = 0
    """How many decimals were written."""
    other: Fraction | None = None
    """The second reading of `1.250` or `1,250`, when no locale settles it."""


def read_numeral(
    text: str, at: int, locale: Locale, *, commas_separate: bool = False
) -> Numeral | None:
    """The unsigned number that starts here. With `commas_separate`, it ends at any comma."""
    if digits := _ONLY_DIGITS.match(text, at):
        return Numeral(Fraction(int(digits[0])), digits.end())
    found = _AMBIGUOUS.match(text, at)
    if found and not (commas_separate and found["mark"] == ","):
        return _settled(found, locale)
    patterns = _WITHOUT_COMMAS if commas_separate else _WITH_COMMAS
    found = next(filter(None, (pattern.match(text, at) for pattern in patterns)), None)
    if found is None or found.end() - at > _MOST_DIGITS:
        return None
    whole, decimals = digits_of(found["whole"]), found["decimals"] or ""
    return Numeral(Fraction(int(whole + decimals), 10 ** len(decimals)), found.end(), len(decimals))


def digits_of(text: str) -> str:
    return _NOT_A_DIGIT.sub("", text)


def _settled(found: re.Match[str], locale: Locale) -> Numeral:
    """Read three digits after one mark as decimals or as thousands, as the locale has it."""
    thousands = Fraction(int(found["whole"] + found["decimals"]))
    is_open = not locale.decimal_mark
    if (locale.decimal_mark or ".") == found["mark"].strip("{}"):
        return Numeral(thousands / 1000, found.end(), 3, thousands if is_open else None)
    return Numeral(thousands, found.end(), 0, thousands / 1000 if is_open else None)
