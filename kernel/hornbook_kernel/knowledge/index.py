"""Searching the passages of several files: built once, then only read."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Final

from hornbook_kernel.knowledge.bm25 import Collection, best_first
from hornbook_kernel.knowledge.passages import HEADING, Passage
from hornbook_kernel.knowledge.terms import fold, query_terms
from hornbook_kernel.values import WHITESPACE, Map, length, round_half_up, trim

_MOST_WORDS: Final = 8
_MOST_CANDIDATES: Final = 30
_RANK_OFFSET: Final = 60
_LEADING_PER_FILE: Final = 2
_SHORTEST_PHRASE: Final = 4
_PHRASE_IN_TITLE: Final = 6
_PHRASE_IN_TEXT: Final = 3
_LEAST_SUBSTANCE: Final = 30

_CLOSING_MARKS: Final = "?？!！。.,，"
_URL: Final = re.compile(f"https?://[^{WHITESPACE}]+")
_FILLER: Final = re.compile(f"[{WHITESPACE}*_|>#-]+")
_DENSE: Final = re.compile("[\u2e80-\u9fff\uac00-\ud7af]")


@dataclass(frozen=True, slots=True)
class Source:
    """A file of a knowledge base, as its passages cite it."""

    base: str
    ref: str
    name: str
    title: str
    url: str | None = None
    link: str | None = None


class Index:
    def __init__(self, files: Iterable[tuple[Source, Iterable[Passage]]]) -> None:
        self._entries = [
            (source, number, passage)
            for source, passages in files
            for number, passage in enumerate(passages)
        ]
        self._collection = Collection(
            [passage.text for _, _, passage in self._entries],
            (f"{source.title}\n{passage.heading or ''}" for source, _, passage in self._entries),
        )

    def search(self, query: str, top_k: int, min_score: float = 0) -> list[Map]:
        ranked = (self._entries[position] for position in best_first(self._scores(query)))
        candidates = islice((entry for entry in ranked if not _is_thin(entry[2])), _MOST_CANDIDATES)
        leading: list[Map] = []
        trailing: list[Map] = []
        seen: Counter[str] = Counter()
        for rank, (source, number, passage) in enumerate(candidates):
            if (score := _RANK_OFFSET / (_RANK_OFFSET + rank)) >= min_score:
                seen[source.ref] += 1
                group = leading if seen[source.ref] <= _LEADING_PER_FILE else trailing
                group.append(_result(source, number, passage, score))
        return (leading + trailing)[:top_k]

    def _scores(self, query: str) -> list[float]:
        scores = self._collection.scores(query_terms(query, _MOST_WORDS))
        phrase = trim(fold(query).rstrip(_CLOSING_MARKS))
        if length(phrase) >= _SHORTEST_PHRASE:
            titles, texts = self._collection.titles, self._collection.texts
            for field, bonus in ((titles, _PHRASE_IN_TITLE), (texts, _PHRASE_IN_TEXT)):
                for position in field.holding(phrase):
                    if scores[position]:
                        scores[position] += bonus
        return scores


def _is_thin(passage: Passage) -> bool:
    """Whether it is little but headings, addresses and rules, as a menu or a title page is."""
    prose = trim(_FILLER.sub(" ", _URL.sub("", HEADING.sub("", passage.text))))
    # A short page, such as a slide, has no neighbour to be found with.
    least = _LEAST_SUBSTANCE if passage.page is None else 1
    return length(prose) + len(_DENSE.findall(prose)) < least


def _result(source: Source, number: int, passage: Passage, score: float) -> Map:
    return {
        "heading": passage.heading,
        "text": passage.text,
        "document_id": source.ref,
        "chunk_id": f"{source.ref}:{number}",
        "title": source.title,
        "url": source.url,
        "filename": source.name,
        "kind": "file",
        "link": source.url or source.link,
        **({} if passage.page is None else {"page": passage.page}),
        "knowledge_base_id": source.base,
        "score": round_half_up(score * 10_000) / 10_000,
        "match": "keyword",
    }
