"""Patterns of words, and matching them in a sentence (CONC-8 to CONC-10).

A set of places in a sentence is a whole number: bit n is the place before word n. Each step of
a pattern takes the places reached so far and gives the places reached after it, so every start
is tried at once and nothing backtracks.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Final, TypeAlias

from hornbook_kernel.concerns.folding import HAN, PAUSE

words_in: Final = re.compile(rf"[{HAN}]|[^\W_{HAN}]+\*?").findall
"""The words and stems of a phrase, or of any part of a list."""

_REACH: Final = 16

Word: TypeAlias = tuple[str, ...]
"""One word of a sentence, followed by the listed stems that it begins with."""


class Sentence:
    """One sentence, held as the places at which each word and stem stands."""

    __slots__ = ("denials", "everywhere", "passable", "pauses", "places")

    def __init__(self, words: Iterable[Word], denials: frozenset[str]) -> None:
        places: dict[str, int] = {}
        place = pauses = 1
        for word in words:
            if word[0] == PAUSE:
                pauses |= place
                continue
            for key in word:
                places[key] = places.get(key, 0) | place
            place <<= 1
        self.places = places
        self.pauses = pauses | place
        self.everywhere = place - 1
        self.denials = sum(places[word] for word in denials.intersection(places))
        self.passable = self.everywhere & ~self.denials

    def is_denied(self, span: int) -> bool:
        """Whether a denial stands just before these words, with no pause between."""
        return bool(span & -span & self.denials << 1 & ~self.pauses)


Step: TypeAlias = Callable[[Sentence, int], int]


class Term:
    """A choice of phrases."""

    __slots__ = ("_rests", "first_words")

    def __init__(self, phrases: Iterable[Sequence[str]]) -> None:
        self._rests: dict[str, list[Sequence[str]]] = {}
        for phrase in phrases:
            self._rests.setdefault(phrase[0], []).append(phrase[1:])
        self.first_words = frozenset(self._rests)

    def after(self, sentence: Sentence, starts: int) -> int:
        """The places after any phrase that begins at one of `starts`."""
        places, ends = sentence.places, 0
        for first in self.first_words.intersection(places):
            if second := (starts & places[first]) << 1:
                for rest in self._rests[first]:
                    reached = second
                    for word in rest:
                        reached = (reached & places.get(word, 0)) << 1
                        if not reached:
                            break
                    ends |= reached
        return ends

    def perhaps_after(self, sentence: Sentence, starts: int) -> int:
        return starts | self.after(sentence, starts)

    def not_next(self, sentence: Sentence, starts: int) -> int:
        return sum(start for start in _each(starts) if not self.after(sentence, start))

    def not_before(self, sentence: Sentence, starts: int) -> int:
        return starts & ~(self.after(sentence, sentence.everywhere) & ~sentence.pauses)


class Terms:
    """The terms of one language. Each is parsed when a pattern first needs it."""

    def __init__(self, classes: Mapping[str, str]) -> None:
        self._classes = classes
        self._terms: dict[str, Term] = {}

    def __getitem__(self, source: str) -> Term:
        if source not in self._terms:
            self._terms[source] = Term(map(words_in, self.phrases(source)))
        return self._terms[source]

    def phrases(self, source: str) -> list[str]:
        """The phrases of a term as they are written, with each class replaced by its own."""
        choices = source.split("|")
        if "@" not in source:
            return choices
        phrases: list[str] = []
        for choice in choices:
            phrases += self.phrases(self._classes[choice[1:]]) if choice[0] == "@" else [choice]
        return phrases


class Pattern:
    """A sequence of terms and gaps. It is parsed when it is first tried."""

    def __init__(self, source: str, terms: Terms) -> None:
        self.source = source
        self._terms = terms

    def required(self) -> list[str]:
        """The terms that every match has."""
        return [part for part in self.source.split() if part[0] not in "~!<," and part[-1] != "?"]

    def could_match(self, sentence: Sentence) -> bool:
        """A quick test that most sentences fail: whether each required term could start."""
        for first_words in self._needs:  # noqa: SIM110 (a generator would double the time)
            if first_words.isdisjoint(sentence.places):
                return False
        return True

    def spans(self, sentence: Sentence) -> list[int]:
        """The words of the shortest match from each place where one starts."""
        if not self.could_match(sentence) or not self._ends(sentence, sentence.everywhere):
            return []
        found = ((start, self._ends(sentence, start)) for start in _each(self._starts(sentence)))
        return [(ends & -ends) - start for start, ends in found if ends]

    def _starts(self, sentence: Sentence) -> int:
        """The places where a match could start, so that few need trying one by one."""
        first = next(part for part in self.source.split() if part[0] not in "<,")
        words = self._terms[first].first_words.intersection(sentence.places)
        starts = 0
        for word in words:
            starts |= sentence.places[word]
        return starts

    def _ends(self, sentence: Sentence, places: int) -> int:
        for step in self._steps:
            if not (places := step(sentence, places)):
                break
        return places

    @cached_property
    def _needs(self) -> list[frozenset[str]]:
        return [self._terms[term].first_words for term in self.required()]

    @cached_property
    def _steps(self) -> list[Step]:
        return [self._step(part) for part in self.source.split()]

    def _step(self, part: str) -> Step:
        if part == PAUSE:
            return _at_pause
        if part[0] == "~":
            return partial(_after_gap, int(part[1:]))
        if part[0] == "!":
            return self._terms[part[1:]].not_next
        if part[0] == "<":
            return self._terms[part[1:]].not_before
        if part[-1] == "?":
            return self._terms[part[:-1]].perhaps_after
        return self._terms[part].after


class Combination:
    """Patterns joined by `&`, which must all match in one sentence, in any order."""

    def __init__(self, source: str, terms: Terms) -> None:
        self.source = source
        self._patterns = [Pattern(part, terms) for part in source.split(" & ")]

    def required(self) -> list[str]:
        return [term for pattern in self._patterns for term in pattern.required()]

    def spans(self, sentence: Sentence) -> list[int]:
        """A match for each match of the first pattern that has all the others near it."""
        for pattern in self._patterns:
            if not pattern.could_match(sentence):
                return []
        firsts, *others = (pattern.spans(sentence) for pattern in self._patterns)
        found = (_with_others(first, others) for first in firsts if not sentence.is_denied(first))
        return [words for words in found if words]


def _with_others(words: int, others: list[list[int]]) -> int:
    """Add the first free match of each other pattern that is near. Give 0 if one has none."""
    near = (1 << words.bit_length() + _REACH) - max((words & -words) >> _REACH, 1)
    for spans in others:
        span = next((span for span in spans if span & near and not span & words), 0)
        if not span:
            return 0
        words |= span
    return words


def read_pattern(source: str, terms: Terms) -> Pattern | Combination:
    return Combination(source, terms) if "&" in source else Pattern(source, terms)


def _at_pause(sentence: Sentence, starts: int) -> int:
    return starts & sentence.pauses


def _after_gap(most: int, sentence: Sentence, starts: int) -> int:
    for _ in range(most):
        starts |= (starts & sentence.passable) << 1
    return starts


def _each(places: int) -> Iterator[int]:
    while places:
        lowest = places & -places
        yield lowest
        places ^= lowest
