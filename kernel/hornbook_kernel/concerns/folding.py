"""Text as sentences of plain words: no case, accents, apostrophes or invisible characters."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Final

PAUSE: Final = ","
"""Stands among a sentence's words wherever a comma, or a mark like it, was written."""

HAN: Final = "\u3400-\u9fff"

_LONGEST_SENTENCE: Final = 200
_OVERLAP: Final = 40

_DROPPED: Final = re.compile("[\u0300-\u036f'`‘’ʼ\u00ad\u200b-\u200f\u2060\ufe0f\ufeff]")
_SPELLED_OUT: Final = re.compile(r"(?<![a-z0-9])[a-z]([ ./_-])[a-z](?:\1[a-z])+(?![a-z0-9])")
_SENTENCE_END: Final = re.compile(r"[.?。\n]|!(?![a-z])")
_PAUSES: Final = re.compile(r'\.\.+|[;:()"“”«»、—]')
_WORD: Final = re.compile(rf"[{HAN},]|[^\W_{HAN}]+(?:[*@$!#]+[^\W_{HAN}]+)*")


def fold(text: str) -> str:
    """The text in lower case, without accents and apostrophes (CONC-2)."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.replace("´", ""))
    return _DROPPED.sub("", text.casefold())


def sentences_of(text: str) -> Iterator[list[str]]:
    """The words and pauses of each sentence. A very long one comes in overlapping parts."""
    folded = _SPELLED_OUT.sub(_joined, _PAUSES.sub(PAUSE, fold(text)))
    for sentence in _SENTENCE_END.split(folded):
        words = _WORD.findall(sentence)
        if len(words) > _LONGEST_SENTENCE:
            for start in range(0, len(words) - _OVERLAP, _LONGEST_SENTENCE - _OVERLAP):
                yield words[start : start + _LONGEST_SENTENCE]
        elif words:
            yield words


def _joined(letters: re.Match[str]) -> str:
    return letters[0][::2]
