"""BM25: where each term occurs in a list of texts, and what that is worth."""

import math
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Final

from hornbook_kernel.knowledge.terms import fold, is_paired, pairs, query_terms, stem, words
from hornbook_kernel.values import length

_K1: Final = 1.2
_B: Final = 0.75
_TITLE_WEIGHT: Final = 1.5
_LONGEST_ENDING: Final = 3
_PAST_EVERY_WORD: Final = "\U0010ffff"


class Postings:
    """An inverted index: for each word and each pair, a text's position for each time it has it."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.folded = [fold(text) for text in texts]
        self._words: dict[str, array[int]] = defaultdict(lambda: array("I"))
        self._pairs: dict[str, array[int]] = defaultdict(lambda: array("I"))
        for position, text in enumerate(self.folded):
            found = words(text)
            for word in found:
                self._words[word].append(position)
            if is_paired(text):
                for pair in chain.from_iterable(map(pairs, filter(is_paired, found))):
                    self._pairs[pair].append(position)
        self._vocabulary = sorted(self._words)

    def counts(self, term: str) -> Mapping[int, int]:
        """How often the term is in each text that has it."""
        if not is_paired(term):
            return Counter(chain.from_iterable(self._words[word] for word in self._forms(term)))
        if term[0] != term[-1]:
            return Counter(self._pairs.get(term, ()))
        # The pairs hold no lone character, and would count a doubled one where it overlaps itself.
        return {i: count for i, text in enumerate(self.folded) if (count := text.count(term))}

    def _forms(self, term: str) -> list[str]:
        root = stem(term)
        first = bisect_left(self._vocabulary, root)
        end = bisect_left(self._vocabulary, root + _PAST_EVERY_WORD)
        longest = len(root) + _LONGEST_ENDING
        return [word for word in self._vocabulary[first:end] if len(word) <= longest]


class Collection:
    """Texts to score, each with a title or all without. Scoring changes nothing in it."""

    def __init__(self, texts: Sequence[str], titles: Iterable[str] = ()) -> None:
        self.texts = Postings(texts)
        self.titles = Postings(titles)
        lengths = [length(text) for text in texts]
        mean = sum(lengths) / len(lengths) if any(lengths) else 1
        self._damping = [_K1 * (1 - _B + _B * size / mean) for size in lengths]

    def scores(self, terms: Iterable[str]) -> list[float]:
        """A score for each text: 0 where it has none of the terms."""
        damping = self._damping
        scores = [0.0] * len(damping)
        for term in terms:
            counts, titled = self.texts.counts(term), self.titles.counts(term)
            holders = len(counts) + len(titled.keys() - counts.keys())
            rarity = math.log(1 + (len(scores) - holders + 0.5) / (holders + 0.5))
            weight = rarity * (_K1 + 1)
            for position, count in counts.items():
                scores[position] += weight * count / (count + damping[position])
            for position in titled:
                scores[position] += _TITLE_WEIGHT * rarity
        return scores


def best_first(scores: Sequence[float]) -> list[int]:
    """The positions that scored. Ties keep their order."""
    scored = [position for position, score in enumerate(scores) if score]
    return sorted(scored, key=scores.__getitem__, reverse=True)


def rank_texts(texts: Sequence[str], query: str) -> list[int]:
    """The positions of the texts that match the query, best first."""
    return best_first(Collection(texts).scores(query_terms(query)))
