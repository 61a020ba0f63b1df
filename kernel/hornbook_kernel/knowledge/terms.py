"""The words of a text, and the terms that a query is searched by."""

import re
import unicodedata
from functools import cache
from operator import add
from typing import Final

from hornbook_kernel.values import length

_MOST_TERMS: Final = 10
_ENDINGS: Final = ("ies", "ing", "es", "ed", "s", "y", "e")
_STOP_WORDS: Final = frozenset(
    """a an and are as at be but by can could do does for from had has have how i if in into is
    it its me my of on or our so that the their them then there these they this to was we were
    what when where which who why will with would you your""".split()  # noqa: SIM905
)
# Thai and Lao, Burmese, Khmer, kana, Han and Hangul: spaces do not show where their words end.
_PAIRED: Final = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff"
    "\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff]"
)
_VARIATION_SELECTORS: Final = range(0xFE00, 0xFE10)
_ASCII_WORD: Final = re.compile("[a-z0-9]+")


def fold(text: str) -> str:
    """The form in which texts are compared."""
    return unicodedata.normalize("NFC", text.lower())


def words(folded: str) -> list[str]:
    word = _ASCII_WORD if folded.isascii() else _any_word()
    return word.findall(folded.replace("_", " "))


def is_paired(text: str) -> bool:
    """Whether the text has a character of a script that is searched by pairs of characters."""
    return not text.isascii() and _PAIRED.search(text) is not None


def pairs(word: str) -> list[str]:
    return list(map(add, word, word[1:]))


def query_terms(query: str) -> list[str]:
    """Longest first, since a long word is likely to be a telling one."""
    terms: list[str] = []
    for word in words(fold(query)):
        if is_paired(word):
            terms += pairs(word) or [word]
        elif length(word) > 1 and word not in _STOP_WORDS:
            terms.append(word)
    return sorted(dict.fromkeys(terms), key=length, reverse=True)[:_MOST_TERMS]


def stem(term: str) -> str:
    endings = _ENDINGS if length(term) > 4 else ()
    return term.removesuffix(next(filter(term.endswith, endings), ""))


@cache
def _any_word() -> re.Pattern[str]:
    """`re` has no class for combining marks, so they are listed, once one may be needed."""
    marks = "".join(
        chr(point)
        for point in range(0x20000)
        if unicodedata.category(chr(point)) in ("Mn", "Mc") and point not in _VARIATION_SELECTORS
    )
    return re.compile(rf"[\w{marks}]+")
