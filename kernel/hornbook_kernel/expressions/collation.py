"""The order in which `sort` puts text: base characters, then accents, then case.

It is the Unicode root order for Latin text and a close, fixed stand-in for the rest, so
that it never depends on a locale or a library.
"""

import unicodedata
from functools import cache, lru_cache
from typing import Final

_SPACES_AND_PUNCTUATION: Final = "\t\n\v\f\r _-–—,;:!¡?¿.'\"«»()[]{}@*/\\&#%`^°+±÷×<=>|~−"
_CURRENCIES: Final = "¢$£¥€"

# Acute, grave, breve, circumflex, caron, ring, diaeresis, double acute, tilde, dot above,
# stroke, cedilla, ogonek, macron.
_ACCENTS: Final = (
    "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304"
)

# What Unicode does not decompose. U+0335 and U+0361 rank after every listed accent.
_SPELLED_OUT: Final = {
    "ß": "s\u0361s",
    "æ": "a\u0361e",
    "œ": "o\u0361e",
    "ø": "o\u0338",
    "ł": "l\u0335",
    "đ": "d\u0335",
    "ς": "σ",
    "‘": "'\u0335",
    "’": "'\u0361",
    "“": '"\u0335',
    "”": '"\u0361',
}


def collation_key(text: str) -> tuple[str, ...]:
    """Three texts that, compared in turn by code point, give the order."""
    if text.isascii():
        return tuple(map(text.translate, _ascii_weights()))
    return tuple(map("".join, zip(*map(_weights, text), strict=True)))


@cache
def _ascii_weights() -> list[tuple[str, ...]]:
    """For each of the three texts, a table for `translate`."""
    return list(zip(*(_weights(chr(code)) for code in range(128)), strict=True))


@lru_cache(maxsize=4096)
def _weights(character: str) -> tuple[str, str, str]:
    """A character's share of each of the three texts. A weight is a group, then a rank."""
    bases = accents = cases = ""
    for part in unicodedata.normalize("NFD", character):
        lower = part.lower()
        for piece in _SPELLED_OUT.get(lower, lower):
            if unicodedata.combining(piece):
                accents += "1" + chr(_ACCENTS.index(piece)) if piece in _ACCENTS else "2" + piece
            elif base := _base_weight(piece):
                bases += base
                accents += "0"
                cases += "0" if lower == part else "1"
    return bases, accents, cases


def _base_weight(character: str) -> str:
    """Empty for a character that is skipped."""
    if character in _SPACES_AND_PUNCTUATION:
        return "1" + chr(_SPACES_AND_PUNCTUATION.index(character))
    if character in _CURRENCIES:
        return "3" + chr(_CURRENCIES.index(character))
    category = unicodedata.category(character)
    if category in ("Cc", "Cf"):
        return ""
    return ("2" if category[0] in "PSZ" else "4") + character
