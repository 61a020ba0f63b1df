"""The phrases that a school adds to the lists (CONC-17, CONC-18)."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final

from hornbook_kernel.concerns.concern import KINDS, Level
from hornbook_kernel.concerns.folding import PAUSE, sentences_of
from hornbook_kernel.errors import HornbookError, limit_exceeded
from hornbook_kernel.values import Value, kind_of

MOST_PHRASES: Final = 5_000
MOST_WORDS: Final = 20

_FIELDS: Final = ("phrase", "level", "kind")


@dataclass(frozen=True, slots=True)
class SchoolPhrases:
    """A school's phrases as folded words. Build it once with `read_school_phrases`."""

    meanings: dict[tuple[str, ...], set[tuple[Level, str]]] = field(default_factory=dict)
    lengths: dict[str, set[int]] = field(default_factory=dict)
    """The lengths of the phrases that begin with each word."""

    def found_in(self, sentence: list[str]) -> Iterator[tuple[Level, str]]:
        """The level and kind of each phrase that the sentence has."""
        words = [word for word in sentence if word != PAUSE]
        for start, word in enumerate(words):
            for length in self.lengths.get(word, ()):
                yield from self.meanings.get(tuple(words[start : start + length]), ())


def read_school_phrases(value: Value, name: str = "phrases") -> SchoolPhrases:
    """Read a list whose items are texts or `{phrase, level?, kind?}`. `name` is for errors."""
    if not isinstance(value, list):
        raise _invalid(name, f"must be a list, not {kind_of(value)}")
    if len(value) > MOST_PHRASES:
        raise limit_exceeded(f"`{name}` has {len(value):,} phrases. The most is {MOST_PHRASES:,}.")
    phrases = SchoolPhrases()
    for index, item in enumerate(value):
        words, level, kind = _read_phrase(item, f"{name}[{index}]")
        phrases.meanings.setdefault(words, set()).add((level, kind))
        phrases.lengths.setdefault(words[0], set()).add(len(words))
    return phrases


def _read_phrase(item: Value, name: str) -> tuple[tuple[str, ...], Level, str]:
    if isinstance(item, str):
        return _words(item, name), "possible", "other"
    if not isinstance(item, dict):
        raise _invalid(name, f"must be text or an object, not {kind_of(item)}")
    for key in item:
        if key not in _FIELDS:
            raise _invalid(f"{name}.{key}", f"is not one of {', '.join(_FIELDS)}")
    phrase, level, kind = map(item.get, _FIELDS)
    if not isinstance(phrase, str):
        raise _invalid(f"{name}.phrase", "is required, and must be text")
    if level not in (None, "possible", "clear"):
        raise _invalid(f"{name}.level", "must be possible or clear")
    if kind is not None and kind not in KINDS:
        raise _invalid(f"{name}.kind", f"must be one of {', '.join(KINDS)}")
    words = _words(phrase, f"{name}.phrase")
    return words, "clear" if level == "clear" else "possible", str(kind or "other")


def _words(phrase: str, name: str) -> tuple[str, ...]:
    sentences = [[word for word in words if word != PAUSE] for words in sentences_of(phrase)]
    sentences = [words for words in sentences if words]
    if not sentences:
        raise _invalid(name, "has no word in it. Emoji and punctuation are not read")
    if sum(map(len, sentences)) > MOST_WORDS:
        raise limit_exceeded(f"`{name}` has more than {MOST_WORDS} words. Give its key words.")
    if len(sentences) > 1:
        raise _invalid(name, "runs over the end of a sentence. Give each part by itself")
    return tuple(sentences[0])


def _invalid(name: str, complaint: str) -> HornbookError:
    return HornbookError("invalid_concern_phrases", f"`{name}` {complaint}.")
