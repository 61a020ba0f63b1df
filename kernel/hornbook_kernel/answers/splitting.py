"""Text as numerals, words and marks, before its language is known (ANS-1, ANS-2)."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import chain, count, repeat
from typing import Final

from hornbook_kernel.answers.languages import NO_LOCALE, Locale, notation
from hornbook_kernel.answers.numerals import Numeral, digits_of, read_numeral

_MARKS: Final = "\n.,;:!?()+-*/÷^=<>≤≥≠±√%$£€¢°#&"
_UNSPACED: Final = "\u0e00-\u0eff\u3007\u3040-\u30ff\u3400-\u9fff"  # Thai, Lao, kana and Han
_LETTER: Final = f"[^ 0-9{re.escape(_MARKS)}{_UNSPACED}]"
_TOKEN: Final = re.compile(
    rf"""
      (?P<numeral> [0-9]+ | (?<![.0-9a-z]) \.[0-9]+ )
    | [rx](?=[0-9])
    | {_LETTER} (?:{_LETTER}|[0-9])*
    | \*\*
    | [^ ]
    """,
    re.VERBOSE,
)
_EXPONENT: Final = re.compile(r"e([-+]?[0-9]{1,2})(?![0-9a-z]|\.[0-9])")
UNSPACED: Final = re.compile(f"[{_UNSPACED}]")


@dataclass(slots=True)
class Token:
    """`start` and `end` are places in the text as it was given.

    Its fields are final and the class is not frozen, since a frozen one is much slower to make.
    """

    text: Final[str]
    start: Final[int]
    end: Final[int]
    value: Final[Fraction | None] = None
    """A numeral's value."""
    other: Final[Fraction | None] = None
    """Its second reading, when no locale settles whether a mark is a decimal mark."""


def split(text: str, locale: Locale = NO_LOCALE) -> list[Token]:
    pieces = list(map(_fold, text))
    folded = "".join(pieces)
    origins: Sequence[int] = range(len(text))
    if len(folded) != len(text) or "" in pieces:
        origins = list(chain.from_iterable(map(repeat, count(), map(len, pieces))))
    tokens = []
    end, search = 0, _TOKEN.search
    while match := search(folded, end):
        word, (start, end) = match[0], match.span()
        if match.lastgroup and (found := _numeral(folded, start, locale)):
            word, (value, end, _, other) = found
            tokens.append(Token(word, origins[start], origins[end - 1] + 1, value, other))
        elif word != "**":
            if len(word) == 1 and not text[origins[start]].isascii() and word.isalpha():
                word = _accented(text[origins[start]], word)
            tokens.append(Token(word, origins[start], origins[end - 1] + 1))
    return tokens


def _numeral(folded: str, at: int, locale: Locale) -> tuple[str, Numeral] | None:
    """Read the numeral that starts here, and give it with its token's text."""
    numeral = read_numeral(folded, at, locale)
    is_bracketed = folded[at - 1 : at] == "(" and locale.decimal_mark != ","
    if numeral and is_bracketed and numeral.places and "." not in folded[at : numeral.end]:
        numeral = read_numeral(folded, at, locale, commas_separate=True)  # "(3,4)"
    if numeral is None:
        return None
    if exponent := _EXPONENT.match(folded, numeral.end):
        value = numeral.value * Fraction(10) ** int(exponent[1])
        return folded[at : exponent.end()], Numeral(value, exponent.end())
    digits = digits_of(folded[at : numeral.end])
    if numeral.places:
        digits = f"{digits[: -numeral.places]}.{digits[-numeral.places :]}"
    return digits, numeral


def _accented(character: str, folded: str) -> str:
    """Give a word of one letter its accent back, since Portuguese "é" is not "e"."""
    letter = unicodedata.normalize("NFKC", character).casefold()
    return letter if len(letter) == 1 and letter.isalpha() else folded


@lru_cache(maxsize=4096)
def _fold(character: str) -> str:
    characters: dict[str, str] = notation()["characters"]
    if character in characters:
        return characters[character]
    if (parts := unicodedata.normalize("NFKD", character)) != character:
        # A space keeps the 2 of "2½" out of the numerator.
        return " " * ("⁄" in parts) + "".join(map(_fold, parts))
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if category == "Cf" or "\u0300" <= character <= "\u036f" or "\ufe00" <= character <= "\ufe0f":
        return ""
    return character.casefold() if category[0] in "LMN" or character in _MARKS else " "
