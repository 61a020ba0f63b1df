"""Finds words that mean little alone, but add up in a first-person text (CONC-21).

A long message about wanting to die often has no telling phrase. It does keep returning to a few
themes, such as pain, sleep and medicine, which school work in the first person seldom does.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Final, TypedDict

_GRAVE_POINTS, _MILD_POINTS = 2, 1
_LEAST_POINTS: Final = 4
_MOST_WORDS_A_POINT: Final = 15
_LEAST_SPEAKER_WORDS: Final = 2
_MOST_WORDS_A_SPEAKER_WORD: Final = 20


class ThemeLists(TypedDict):
    speaker: str
    grave: list[str]
    mild: list[str]


class Themes:
    def __init__(self, lists: ThemeLists) -> None:
        self._speaker = lists["speaker"].split()
        self._grave = _by_word(lists["grave"])
        self._mild = _by_word(lists["mild"])

    def add_up(self, words: list[str]) -> bool:
        """Say whether a text with these words and pauses is a possible concern."""
        if self._grave.keys().isdisjoint(words):
            return False
        counts = Counter(words)
        length = len(words) - counts[","]
        points = _GRAVE_POINTS * _found(self._grave, counts)
        points += _MILD_POINTS * _found(self._mild, counts)
        own = sum(counts[word] for word in self._speaker)
        return (
            points >= _LEAST_POINTS
            and own >= _LEAST_SPEAKER_WORDS
            and length <= min(points * _MOST_WORDS_A_POINT, own * _MOST_WORDS_A_SPEAKER_WORD)
        )


def _by_word(themes: list[str]) -> dict[str, int]:
    return {word: number for number, theme in enumerate(themes) for word in theme.split()}


def _found(themes: Mapping[str, int], counts: Counter[str]) -> int:
    return len({themes[word] for word in counts if word in themes})
