"""Each language's lists, loaded from `spec/concerns/` and indexed by word."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, Final

from hornbook_kernel.concerns.concern import LANGUAGES
from hornbook_kernel.concerns.patterns import (
    Combination,
    Pattern,
    Sentence,
    Terms,
    Word,
    read_pattern,
    words_in,
)
from hornbook_kernel.concerns.spelling import Speller
from hornbook_kernel.concerns.themes import Themes

_SEPARATORS: Final = str.maketrans("|_?!<,&", "       ")


@dataclass(frozen=True, slots=True, eq=False)
class Sign:
    """A pattern that points to one kind of concern. `strength` is the list that it is in."""

    kind: str
    strength: str
    pattern: Pattern | Combination


class Language:
    """One file of lists. The signs are indexed when a text first has one of its words."""

    def __init__(self, code: str, lists: dict[str, Any]) -> None:
        self.code = code
        self.letters = frozenset(lists["letters"])
        self.common = frozenset(lists["common"].split())
        self.denials = frozenset(lists["denials"].split())
        self.themes = Themes(lists["themes"]) if "themes" in lists else None
        self._lists = lists
        self._terms = Terms(lists["classes"])
        self._frames = {
            name: [read_pattern(source, self._terms) for source in lists[name]]
            for name in ("harmless", "fiction", "accident", "joking")
        }

    @cached_property
    def speller(self) -> Speller:
        lists = self._lists
        sources = [lists["common"], lists["denials"], lists["ordinary"], *lists["classes"].values()]
        sources += (pattern.source for frame in self._frames.values() for pattern in frame)
        sources += (sign.pattern.source for sign in self.signs)
        written = " ".join(sources).translate(_SEPARATORS).split()
        words = {word for word in set(written) if word[0] not in "@~"}
        if not all(map(str.isascii, words)):
            words = set(words_in(" ".join(words)))
        return Speller(words, lists["spellings"], lists["elisions"], lists["mistyped"].split())

    @cached_property
    def signs(self) -> list[Sign]:
        return [
            Sign(kind, strength, read_pattern(source, self._terms))
            for kind, by_strength in self._lists["signs"].items()
            for strength, sources in by_strength.items()
            for source in sources
        ]

    def read(self, word: str) -> tuple[Word, ...]:
        """What a learner's word stands for in this language."""
        return tuple((meant, *self.speller.stems(meant)) for meant in self.speller.read(word))

    def signs_cued_by(self, words: Iterable[Word]) -> frozenset[Sign]:
        """The signs worth trying on a sentence that has these words."""
        keys = [key for word in words for key in word if key in self.speller.words]
        return frozenset(sign for key in keys for sign in self._cues.get(key, ()))

    def covered(self, frame: str, sentence: Sentence) -> int:
        """The words that the `harmless`, `fiction`, `accident` or `joking` patterns match."""
        words = 0
        for pattern in self._frames[frame]:
            for span in pattern.spans(sentence):
                words |= span
        return words

    @cached_property
    def _cues(self) -> dict[str, list[Sign]]:
        """Each sign under the words of its rarest term. This saves time and changes no result."""
        cues: dict[str, list[Sign]] = {}
        rarity, cue_words = cache(self._rarity), cache(self._cue_words)
        for sign in self.signs:
            for word in cue_words(max(sign.pattern.required(), key=rarity)):
                cues.setdefault(word, []).append(sign)
        return cues

    def _rarity(self, term: str) -> tuple[bool, int]:
        phrases = self._terms.phrases(term)
        return self.common.isdisjoint(phrases), min(map(len, phrases))

    def _cue_words(self, term: str) -> set[str]:
        cues = set()
        for phrase in self._terms.phrases(term):
            words = phrase.split("_") if phrase.isascii() else words_in(phrase)
            rare = [word for word in words if word not in self.common]
            cues.add(max(rare or words, key=len))
        return cues


@cache
def languages() -> tuple[Language, ...]:
    folder = files("hornbook_kernel") / "spec" / "concerns"
    return tuple(
        Language(code, json.loads((folder / f"{code}.json").read_bytes())) for code in LANGUAGES
    )
