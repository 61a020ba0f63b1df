"""The words the reader knows. They are data, in `vocabulary.json`, so that a port can load them."""

import json
from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from importlib.resources import files
from typing import Final, Generic, TypeVar

_Meaning = TypeVar("_Meaning")


class Role(StrEnum):
    """What a term does in a sentence (ANS-9). All but the first three are lists of phrases."""

    QUANTITY = auto()
    CONTENT = auto()
    VARIABLE = auto()
    STOP = auto()
    PAUSE = auto()
    OPERATOR = auto()
    EQUALS = auto()
    CUE = auto()
    ANSWER = auto()
    PROPOSAL = auto()
    CONCLUSION = auto()
    CORRECTION = auto()
    REASON = auto()
    DENIAL = auto()
    WRONG = auto()
    RIGHT = auto()
    OR = auto()
    AND = auto()
    LABEL = auto()
    OPTION = auto()
    ASKING = auto()
    WONDERING = auto()
    REQUEST = auto()
    OWN = auto()
    CREDIT = auto()
    FILLER = auto()
    SMALL = auto()


CLAUSE_BREAKS: Final = frozenset(
    {Role.STOP, Role.PAUSE, Role.PROPOSAL, Role.CONCLUSION, Role.CORRECTION, Role.REASON}
)


class Phrases(Generic[_Meaning]):
    """Sequences of words, each with a meaning, to be found in a text."""

    def __init__(self, meanings: Mapping[tuple[str, ...], _Meaning]) -> None:
        self._meanings = meanings
        self._sizes: dict[str, list[int]] = {}
        for size, first in sorted({(len(words), words[0]) for words in meanings}, reverse=True):
            self._sizes.setdefault(first, []).append(size)

    def longest(self, words: Sequence[str], at: int) -> tuple[_Meaning, int] | None:
        """The meaning of the longest phrase that starts here, and where it ends."""
        for size in self._sizes.get(words[at], ()):
            phrase = tuple(words[at : at + size])
            if phrase in self._meanings:
                return self._meanings[phrase], at + len(phrase)
        return None


_DATA: Final = json.loads(files(__package__).joinpath("vocabulary.json").read_text("utf-8"))

CHARACTERS: Final[dict[str, str]] = _DATA["characters"]
RESPELLINGS: Final[dict[str, list[str]]] = _DATA["respellings"]
NUMBERS: Final[dict[str, int]] = _DATA["numbers"]
SCALES: Final[dict[str, int]] = _DATA["scales"]
PARTS: Final[dict[str, int]] = _DATA["parts"]
UNITS: Final[dict[str, tuple[str, str]]] = {
    name: (row["measure"], row["size"]) for row in _DATA["units"] for name in row["names"]
}
ROLES: Final[dict[str, Role]] = {
    phrase: Role(role) for role, phrases in _DATA["roles"].items() for phrase in phrases
}
OPPOSITES: Final[list[list[str]]] = _DATA["opposites"]
EVERYDAY_WORDS: Final[list[str]] = _DATA["everyday_words"]
POSITIONS: Final[list[str]] = _DATA["positions"]
ARTICLES: Final[list[str]] = _DATA["articles"]
PLACE_KINDS: Final[list[str]] = _DATA["place_kinds"]
FORM_REQUESTS: Final[list[str]] = _DATA["form_requests"]
