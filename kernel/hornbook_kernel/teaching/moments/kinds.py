"""What a learner's message does."""

from enum import StrEnum, auto


class Kind(StrEnum):
    ATTEMPT = auto()
    ASKS_ANSWER = auto()
    STUCK = auto()
    OTHER = auto()
