"""The terms by which constructs, standards and the catalog are searched (MISC-1 to MISC-3).

Knowledge bases have rules of their own, in `knowledge/terms.py`.
"""

import re
from typing import Final

NO_TERMS: Final = (
    "There is no word to search for. Give an English word of three letters or more, "
    "such as “fractions”. Very common words do not count."
)

_SHORTEST: Final = 3
_WORD: Final = re.compile("[a-z0-9]{3,}")
_ENDINGS: Final = ("ing", "ed", "es", "s", "e")
_STOP_WORDS: Final = frozenset(
    """about above after again also and any are been being below between both but can could did
    does doing down during each few for from further given had has have having here how include
    includes including into its itself just more most must not now off once only other our out
    over own same should some such than that the their them then there these they this those
    through too under until use used uses using very was were what when where which while who
    whom why will with within without would you your""".split()  # noqa: SIM905
)


def search_terms(text: str) -> tuple[str, ...]:
    """Give a text's terms, each once, in order of first appearance."""
    words = (word for word in _WORD.findall(text.lower()) if word not in _STOP_WORDS)
    return tuple(dict.fromkeys(map(_stem, words)))


def _stem(word: str) -> str:
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST:
            return word.removesuffix(ending)
    return word
