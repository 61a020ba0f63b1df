"""BM25: where each term occurs in a list of texts, and what that is worth."""

import math
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, compress
from typing import Final, NamedTuple

from hornbook_kernel.knowledge.terms import fold, is_paired, pairs, query_terms, stem, words
from hornbook_kernel.values import length

_K1: Final = 1.2
_B: Final = 0.75
_TITLE_WEIGHT: Final = 1.5
_LONGEST_ENDING: Final = 3
_MOST_NARROWINGS: Final = 8
_PAST_EVERY_WORD: Final = "\U0010ffff"


class _Posting(NamedTuple):
    """The texts that have a word or a pair, and how often each has it."""

    positions: "array[int]"
    counts: "array[int]"


class Postings:
    """An inverted index of words, and of pairs of characters."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._folded = [fold(text) for text in texts]
        self._words: dict[str, _Posting] = {}
        self._pairs: dict[str, _Posting] = {}
        for position, text in enumerate(self._folded):
            found = words(text)
            _post(self._words, position, found)
            if is_paired(text):
                paired = chain.from_iterable(map(pairs, filter(is_paired, found)))
                _post(self._pairs, position, paired)
        self._vocabulary = sorted(self._words)

    def counts(self, term: str) -> Mapping[int, int]:
        """How often the term is in each text that has it."""
        if not is_paired(term):
            root = stem(term)
            forms = [w for w in self._starting(root) if len(w) <= len(root) + _LONGEST_ENDING]
            return _summed([self._words[form] for form in forms])
        if len(term) > 1 and (term[0] != term[1] or term not in self._pairs):
            return _summed([self._pairs[term]] if term in self._pairs else [])
        # The pairs hold no lone character, and would count a doubled one where it overlaps itself.
        return {i: count for i, text in enumerate(self._folded) if (count := text.count(term))}

    def holding(self, phrase: str) -> list[int]:
        """The texts that have this folded phrase anywhere in them."""
        # A phrase may start inside a word, but each of its later words starts one.
        narrowings = (
            [self._words[form].positions for form in self._starting(word)]
            for word in words(phrase)[1 : 1 + _MOST_NARROWINGS]
        )
        fewest = min(narrowings, key=lambda found: sum(map(len, found)), default=None)
        candidates = range(len(self._folded)) if fewest is None else set().union(*fewest)
        return [position for position in candidates if phrase in self._folded[position]]

    def _starting(self, start: str) -> list[str]:
        first = bisect_left(self._vocabulary, start)
        return self._vocabulary[first : bisect_left(self._vocabulary, start + _PAST_EVERY_WORD)]


def _post(index: dict[str, _Posting], position: int, found: Iterable[str]) -> None:
    for term, count in Counter(found).items():
        if term not in index:
            index[term] = _Posting(array("I"), array("I"))
        positions, counts = index[term]
        positions.append(position)
        counts.append(count)


def _summed(postings: list[_Posting]) -> dict[int, int]:
    if not postings:
        return {}
    longest, *others = sorted(postings, key=lambda posting: -len(posting.positions))
    total = dict(zip(*longest, strict=True))
    for posting in others:
        for position, count in zip(*posting, strict=True):
            total[position] = total.get(position, 0) + count
    return total


class Collection:
    """Texts to score against a query. Either every text has a title, or none has."""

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
            holders = len(counts) + sum(position not in counts for position in titled)
            rarity = math.log(1 + (len(scores) - holders + 0.5) / (holders + 0.5))
            weight = rarity * (_K1 + 1)
            for position, count in counts.items():
                scores[position] += weight * count / (count + damping[position])
            for position in titled:
                scores[position] += _TITLE_WEIGHT * rarity
        return scores


def best_first(scores: Sequence[float]) -> list[int]:
    """List the positions whose score is not 0, highest first. Ties keep their order."""
    return sorted(compress(range(len(scores)), scores), key=scores.__getitem__, reverse=True)


def rank_texts(texts: Sequence[str], query: str) -> list[int]:
    """The positions of the texts that match the query, best first."""
    return best_first(Collection(texts).scores(query_terms(query)))
