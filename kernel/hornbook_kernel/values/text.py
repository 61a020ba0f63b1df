"""Text as a sequence of UTF-16 units, and what counts as white space.

Text is held as an ordinary `str`: a character beyond U+FFFF is one code point, and a
surrogate stands alone only when it has no partner. `to_units` gives the other view.
"""

import re
from typing import Final

WHITESPACE: Final = (
    "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)

_SPACES: Final = re.compile(f"[{WHITESPACE}]+")
_HALF_A_PAIR: Final = re.compile("[\ud800-\udfff]")

# Python's UTF-16 codec is not used here: it is a hundred times slower on lone surrogates.
_BEYOND_ONE_UNIT: Final = re.compile("[\U00010000-\U0010ffff]")
_PAIR: Final = re.compile("[\ud800-\udbff][\udc00-\udfff]")
_OTHER_THAN_FOUR_BYTE_LEADS: Final = bytes(range(0xF0))


def trim(text: str) -> str:
    return text.strip(WHITESPACE)


def spaced(text: str) -> str:
    """Replace each run of white space by one space."""
    return _SPACES.sub(" ", text)


def well_formed(text: str) -> str:
    """Replace each half of a surrogate pair, which UTF-8 cannot carry, by U+FFFD."""
    return text if text.isascii() else _HALF_A_PAIR.sub("\ufffd", text)


def length(text: str) -> int:
    """The number of UTF-16 units: a character takes two where it takes four bytes of UTF-8."""
    if text.isascii():
        return len(text)
    return len(text) + len(_utf8(text).translate(None, _OTHER_THAN_FOUR_BYTE_LEADS))


def utf8_length(text: str) -> int:
    return len(text) if text.isascii() else len(_utf8(text))


def cut(text: str, most: int) -> str:
    """The first `most` units, less one if the cut would split a character in two."""
    head = text[:most]
    if length(head) <= most:
        return head
    kept = from_units(to_units(head)[:most])
    return kept if head.startswith(kept) else kept[:-1]


def to_units(text: str) -> str:
    """The text with one code point for each unit, to index, slice or compare."""
    return text if text.isascii() else _BEYOND_ONE_UNIT.sub(_halves, text)


def from_units(units: str) -> str:
    """Join the halves of each pair again. Also mends text that was put together from pieces."""
    return units if units.isascii() else _PAIR.sub(_whole, units)


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _halves(character: re.Match[str]) -> str:
    high, low = divmod(ord(character[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)


def _whole(pair: re.Match[str]) -> str:
    high, low = map(ord, pair[0])
    return chr(0x10000 + (high - 0xD800) * 0x400 + (low - 0xDC00))
