"""Words and keywords, in any script (LOOP-8, LOOP-9)."""

import re
import unicodedata
from collections.abc import Callable
from typing import Final

from hornbook_kernel.knowledge.terms import is_paired, words

_EDGE_OF_ASCII: Final = re.compile(r"(?<=[^\0-\x7f])(?=[a-z0-9])|(?<=[a-z0-9])(?=[^\0-\x7f])")


def fold(text: str) -> str:
    """Put text in lower case and NFC. Accents stay, since these words are also shown and stored."""
    return unicodedata.normalize("NFC", text.lower())


def words_of(text: str, shortest: int) -> list[str]:
    """Give the words of at least this length. A word of a script without spaces is always kept."""
    found = words(_spaced(text))
    if text.isascii():
        return [word for word in found if len(word) >= shortest]
    return [word for word in found if len(word) >= shortest or is_paired(word)]


def keywords(pattern: str) -> Callable[[str], bool]:
    """A test of whether a text holds, as whole words, one of these joined by `|`."""
    whole = rf"\b(?:{pattern})\b"
    # Compiled on first use, since a query uses no keyword.
    return lambda text: re.search(whole, _spaced(text)) is not None


def _spaced(text: str) -> str:
    """Folded, with a space wherever an ASCII word touches a script that is written without."""
    folded = fold(text)
    return _EDGE_OF_ASCII.sub(_gap, folded) if is_paired(folded) else folded


def _gap(edge: re.Match[str]) -> str:
    return " " if is_paired(edge.string[edge.start() - 1 : edge.start() + 1]) else ""
