"""What a word or mark does in a sentence."""

from enum import StrEnum, auto
from typing import Final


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
