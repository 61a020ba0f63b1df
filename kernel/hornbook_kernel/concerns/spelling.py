"""Reading a learner's word as one language's lists spell it (CONC-5 to CONC-7)."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Final

_SHORTEST_STEM: Final = 3
_LONGEST_WORD: Final = 40
_STRETCHED: Final = re.compile(r"(.)\1\1+")
_MASKS: Final = re.compile("[*#]")
_LOOKALIKES: Final = str.maketrans("013457@$!", "oieastasi")


class Speller:
    """Knows a language's words and stems, and the ways in which learners write them."""

    def __init__(
        self,
        words: Iterable[str],
        spellings: Mapping[str, str],
        elisions: Mapping[str, str],
        often_mistyped: Iterable[str],
    ) -> None:
        self.words = frozenset(words)
        """Whole words, and stems with their closing `*`."""
        self._spellings = {
            variant: tuple(meant.split("_"))
            for meant, variants in spellings.items()
            for variant in variants.split("|")
        }
        self._elisions = elisions
        self._often_mistyped = tuple(often_mistyped)

    def read(self, word: str) -> tuple[str, ...]:
        """Give the word or words that the learner meant. An unknown word is left as it is."""
        if len(word) > _LONGEST_WORD:
            word = _STRETCHED.sub(r"\1\1\1", word)
        if len(word) > _LONGEST_WORD or word.isdigit():
            return (word,)
        for candidate in _respellings(word):
            if meant := self._known(candidate):
                return meant
        return self._elided(word) or self._mistyped(word) or (word,)

    def stems(self, word: str) -> list[str]:
        """The listed stems that the word begins with."""
        ends = range(_SHORTEST_STEM, min(len(word), _LONGEST_WORD) + 1)
        return [stem for end in ends if (stem := word[:end] + "*") in self.words]

    def _known(self, word: str) -> tuple[str, ...]:
        if word in self._spellings:
            return self._spellings[word]
        return (word,) if word in self.words or self.stems(word) else ()

    def _elided(self, word: str) -> tuple[str, ...]:
        for short, full in self._elisions.items():
            rest = word.removeprefix(short)
            if rest != word and rest.startswith(tuple("aeiouhy")) and (meant := self._known(rest)):
                return (full, *meant)
        return ()

    def _mistyped(self, word: str) -> tuple[str, ...]:
        for meant in self._by_initial.get(word[0], ()):
            if abs(len(meant) - len(word)) <= 1 and _is_one_slip_from(word, meant):
                return self._known(meant)
        return ()

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        words: dict[str, list[str]] = {}
        for word in self._often_mistyped:
            words.setdefault(word[0], []).append(word)
        return words


def _respellings(word: str) -> Iterator[str]:
    """Give the word, and then what it may be without stretched letters, look-alikes or stars."""
    yield word
    if not word.isalpha():
        word = word.translate(_LOOKALIKES)
        yield from (_MASKS.sub(vowel, word) for vowel in "aeiou")
    if _STRETCHED.search(word):
        yield _STRETCHED.sub(r"\1\1", word)
        yield _STRETCHED.sub(r"\1", word)
    if len(word) > 3 and word[-1] == word[-2] and word[-1] != "s":
        yield word[:-1]


def _is_one_slip_from(word: str, meant: str) -> bool:
    """Whether one letter is added, left out or changed, or two neighbours are swapped."""
    same = 0
    while same < min(len(word), len(meant)) and word[same] == meant[same]:
        same += 1
    word, meant = word[same:], meant[same:]
    return (
        word[1:] in (meant, meant[1:])
        or word == meant[1:]
        or (word[:2] == meant[1::-1] and word[2:] == meant[2:])
    )
