"""The words of a text, and the terms that a query is searched by."""

import re
import unicodedata
from functools import cache
from operator import add
from typing import Final

from hornbook_kernel.values import length

_MOST_WORDS: Final = 10
_MOST_TERMS: Final = 2000
_ENDINGS: Final = ("ies", "ing", "es", "ed", "s", "y", "e")
_STOP_WORDS: Final = frozenset(
    """a an and are as at be but by can could do does for from had has have how i if in into is
    it its me my of on or our so that the their them then there these they this to was we were
    what when where which who why will with would you your""".split()  # noqa: SIM905
)
# Thai and Lao, Burmese, Khmer, kana, Han and Hangul: spaces do not show where their words end.
_PAIRED_RANGES: Final = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff"
    "\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
)
_PAIRED: Final = re.compile(f"[{_PAIRED_RANGES}]+")
# Accents, the vowel points of Hebrew and Arabic, and characters that take up no room.
_LEFT_OUT: Final = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670"
    "\u00ad\u200c\u200d\u2060\ufeff]"
)
_PLAIN_LETTERS: Final = dict(
    zip("ßæœøłđ\u0131\u03c2", ("ss", "ae", "oe", "o", "l", "d", "i", "\u03c3"), strict=True)
)
_VARIATION_SELECTORS: Final = range(0xFE00, 0xFE10)
_ASCII_WORD: Final = re.compile("[a-z0-9]+")


def fold(text: str) -> str:
    """Put text in the form in which it is compared: lower case, with no accents (KNOW-6)."""
    if text.isascii():
        return text.lower()
    bare = _LEFT_OUT.sub("", unicodedata.normalize("NFKD", text).lower())
    for letter, plain in _PLAIN_LETTERS.items():
        bare = bare.replace(letter, plain)
    # Form C does not put Thai's and Lao's vowel am together again.
    bare = bare.replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")
    return unicodedata.normalize("NFC", bare)


def words(folded: str) -> list[str]:
    spaced = folded.replace("_", " ")
    if spaced.isascii():
        return _ASCII_WORD.findall(spaced)
    return _any_word().findall(_PAIRED.sub(r" \g<0> ", spaced))


def is_paired(text: str) -> bool:
    """Whether the text has a character of a script that is searched by pairs of characters."""
    return not text.isascii() and _PAIRED.search(text) is not None


def pairs(word: str) -> list[str]:
    return list(map(add, word, word[1:]))


def query_terms(query: str, most_words: int = _MOST_WORDS) -> list[str]:
    """List the terms to search for, longest first, since long words tend to be the rarest.

    Only `most_words` whole words are kept. Pairs of characters all have one length, so there is no
    way to choose among them, and all are kept.
    """
    terms: list[str] = []
    for word in words(fold(query)):
        if is_paired(word):
            terms += pairs(word) or [word]
        elif length(word) > 1 and word not in _STOP_WORDS:
            terms.append(word)
    ordered = sorted(dict.fromkeys(terms), key=length, reverse=True)
    whole_words = [term for term in ordered if len(term) == 1 or not is_paired(term)]
    left_out = set(whole_words[most_words:])
    return [term for term in ordered if term not in left_out][:_MOST_TERMS]


def stem(term: str) -> str:
    endings = _ENDINGS if length(term) > 4 else ()
    return term.removesuffix(next(filter(term.endswith, endings), ""))


@cache
def _any_word() -> re.Pattern[str]:
    """Compile the pattern for a word in any script, the first time that it is needed.

    `re` has no class for combining marks, so the pattern lists them.
    """
    marks = "".join(
        chr(point)
        for point in range(0x20000)
        if unicodedata.category(chr(point)) in ("Mn", "Mc") and point not in _VARIATION_SELECTORS
    )
    return re.compile(rf"[\w{marks}]+")
