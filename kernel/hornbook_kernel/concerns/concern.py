"""The result of reading one text."""

from dataclasses import dataclass
from typing import Final, Literal, TypeAlias

Level: TypeAlias = Literal["none", "possible", "clear"]

LEVELS: Final[tuple[Level, ...]] = ("none", "possible", "clear")
"""From the lowest to the highest."""

KINDS: Final = (
    "self_harm",
    "abuse",
    "neglect",
    "grooming",
    "eating",
    "running_away",
    "danger",
    "other",
)

LANGUAGES: Final = ("en", "es", "pt", "fr", "de", "zh")
"""In the order that settles a tie."""


@dataclass(frozen=True, slots=True)
class Concern:
    """A finding about one text: its level, its kinds, and the language that it is written in.

    It holds none of the learner's words. `kinds` is in the order of `KINDS`.
    """

    level: Level = "none"
    kinds: tuple[str, ...] = ()
    language: str = "en"
