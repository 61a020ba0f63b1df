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

_BEYOND_ONE_UNIT: Final = re.compile("[\U00010000-\U0010ffff]")


def trim(text: str) -> str:
    return text.strip(WHITESPACE)


def length(text: str) -> int:
    """The number of UTF-16 units."""
    return len(text) if text.isascii() else len(_utf16(text)) // 2


def utf8_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-8", "surrogatepass"))


def cut(text: str, most: int) -> str:
    """The first `most` units, less one if the cut would split a character in two."""
    head = text[:most]
    if length(head) <= most:
        return head
    kept = _utf16(head)[: 2 * most].decode("utf-16-le", "surrogatepass")
    return kept if head.startswith(kept) else kept[:-1]


def to_units(text: str) -> str:
    """The text with one code point for each unit, to index, slice or compare."""
    return text if text.isascii() else _BEYOND_ONE_UNIT.sub(_halves, text)


def from_units(units: str) -> str:
    """Join the halves of each pair again. Also mends text that was put together from pieces."""
    return units if units.isascii() else _utf16(units).decode("utf-16-le", "surrogatepass")


def _utf16(text: str) -> bytes:
    return text.encode("utf-16-le", "surrogatepass")


def _halves(character: re.Match[str]) -> str:
    high, low = divmod(ord(character[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)
