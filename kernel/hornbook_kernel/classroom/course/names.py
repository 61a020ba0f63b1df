"""Comparing and sorting people's names, however they are spelled (COURSE-30 to COURSE-32)."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Final

from hornbook_kernel.classroom.course.entries import clean_entry, entry_key

# Only these marks are accents. Those of Indian and Japanese scripts make other letters.
_ACCENTS: Final = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS: Final = str.maketrans(
    {"ß": "ss", "æ": "ae", "œ": "oe", "þ": "th", "ς": "σ"}
    | dict(zip("øłđðħı", "olddhi", strict=True))
)
_APOSTROPHES: Final = re.compile("['‘’`ʻʼ]")
_GAPS: Final = re.compile("[ ,.\u2010-\u2015·・-]+")
_NOT_A_NAME: Final = re.compile("[0-9@]")


def without_accents(text: str) -> str:
    """Give the text in lower case, with each accented letter made plain."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text.lower())).translate(_PLAIN_LETTERS)


def name_order(name: str) -> tuple[list[str], str]:
    """Give the key that sorts Álvarez among the As."""
    return _words(name), name


def given_name_first(name: str) -> str:
    """Give the key of a name, with "Reyes, Mia" turned into "mia reyes"."""
    family, _, given = entry_key(name).partition(",")
    return clean_entry(f"{given} {family}")


def is_same_name(one: str, other: str) -> bool:
    """Say whether two names differ only in case, accents, punctuation, spacing or order."""
    return not _spellings(one).isdisjoint(_spellings(other))


def find_namesakes(entry: str, learners: Sequence[tuple[str, bool]]) -> list[int]:
    """Give the places of the learners that an entry may mean. Each is a name and `listed`."""
    alike = [at for at, (name, _) in enumerate(learners) if name and is_same_name(entry, name)]
    listed = [at for at in alike if learners[at][1]]
    exact = [at for at in alike if given_name_first(learners[at][0]) == given_name_first(entry)]
    return exact if set(exact) & set(listed or alike) else alike


@lru_cache(maxsize=20_000)
def _spellings(name: str) -> frozenset[str]:
    if _NOT_A_NAME.search(key := entry_key(name)) or not (words := _words(key)):
        return frozenset([key])
    run_together = ("".join(_words(given_name_first(key))), "".join(words))
    return frozenset([" ".join(sorted(words)), *run_together])


def _words(name: str) -> list[str]:
    return _GAPS.sub(" ", _APOSTROPHES.sub("", without_accents(name))).split()
