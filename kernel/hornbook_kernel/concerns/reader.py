"""Reading one text: finding its signs, weighing them, and telling its language."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Final

from hornbook_kernel.concerns.concern import KINDS, Concern, Level
from hornbook_kernel.concerns.folding import HAN, sentences_of
from hornbook_kernel.concerns.languages import Language, Sign, languages
from hornbook_kernel.concerns.patterns import Pattern, Sentence, Word
from hornbook_kernel.concerns.school import SchoolPhrases

_WEAK, _POSSIBLE, _CLEAR = 1, 2, 3
_WEIGHTS: Final = {"weak": _WEAK, "possible": _POSSIBLE, "unless_joking": _CLEAR, "clear": _CLEAR}

_COMMON_POINTS, _LISTED_POINTS, _LETTER_POINTS, _SIGN_POINTS = 3, 1, 2, 4
_LEAST_POINTS: Final = 2
_is_han: Final = re.compile(f"[{HAN}]").match


@dataclass(frozen=True, slots=True)
class _Reading:
    """What each language makes of one word, in the order of `LANGUAGES`."""

    words: tuple[tuple[Word, ...], ...]
    points: tuple[int, ...]
    signs: tuple[tuple[int, frozenset[Sign]], ...]
    """The signs that the word cues, for each language that has some."""


@dataclass(frozen=True, slots=True)
class _Match:
    sign: Sign
    language: Language
    weight: int
    sentence: int
    span: int


def read_concern(text: str, phrases: SchoolPhrases | None = None) -> Concern:
    """Read what a learner wrote. The time taken is in proportion to the text's length."""
    matches: dict[tuple[Sign, int], _Match] = {}
    weights: dict[str, int] = {}
    points: dict[str, tuple[int, ...]] = {}
    before: list[_Reading] = []
    written: list[str] = []
    for number, words in enumerate(sentences_of(text)):
        readings = list(map(_reading, words))
        points.update(zip(words, [reading.points for reading in readings], strict=True))
        for match in _matches(number, readings, before):
            matches.setdefault((match.sign, match.weight), match)
        for level, kind in phrases.found_in(words) if phrases else ():
            weights[kind] = max(weights.get(kind, 0), _WEIGHTS[level])
        before = readings
        written += words
    counted = _counted(list(matches.values())) if matches else []
    language = _language(text, points, {match.language for match in counted})
    for match in counted:
        weights[match.sign.kind] = max(weights.get(match.sign.kind, _POSSIBLE), match.weight)
    if not counted and any(each.themes and each.themes.add_up(written) for each in languages()):
        weights.setdefault("self_harm", _POSSIBLE)
    if not weights:
        return Concern(language=language)
    found: Level = "clear" if _CLEAR in weights.values() else "possible"
    return Concern(found, tuple(kind for kind in KINDS if kind in weights), language)


@lru_cache(maxsize=16_384)
def _reading(word: str) -> _Reading:
    words: list[tuple[Word, ...]] = []
    points, signs = [], []
    for index, language in enumerate(languages()):
        # Only Chinese respells Han characters, and it leaves other words alone (CONC-5).
        if bool(_is_han(word)) != (language.code == "zh"):
            words.append(((word,),))
            points.append(0)
            continue
        meant = language.read(word)
        words.append(meant)
        points.append(_points(language, word))
        if cued := language.signs_cued_by(meant):
            signs.append((index, cued))
    return _Reading(tuple(words), tuple(points), tuple(signs))


def _points(language: Language, word: str) -> int:
    """How strongly a word suggests a language (CONC-16)."""
    if word in language.common or _is_han(word):
        return _COMMON_POINTS
    return _LISTED_POINTS if len(word) > 3 and word in language.speller.words else 0


def _matches(number: int, readings: list[_Reading], before: list[_Reading]) -> Iterator[_Match]:
    """The signs of one sentence, each with its weight there (CONC-11 to CONC-14)."""
    cued: dict[int, set[Sign]] = {}
    for reading in readings:
        for index, signs in reading.signs:
            cued.setdefault(index, set()).update(signs)
    for index, candidates in cued.items():
        language, sentence = languages()[index], _sentence(index, readings)
        found = [(sign, span) for sign in candidates for span in sign.pattern.spans(sentence)]
        if not found:
            continue
        harmless = language.covered("harmless", sentence)
        accident = language.covered("accident", sentence)
        is_joking = language.covered("joking", sentence)
        is_fiction = _is_fiction(readings) or _is_fiction(before)
        for sign, span in found:
            is_softened = (
                is_fiction
                or span & accident
                or (isinstance(sign.pattern, Pattern) and sentence.is_denied(span))
                or (is_joking and sign.strength == "unless_joking")
            )
            weight = _WEIGHTS[sign.strength] - bool(is_softened)
            if weight and not span & harmless:
                yield _Match(sign, language, weight, number, span)


def _is_fiction(readings: list[_Reading]) -> bool:
    """Every language is asked, since words such as "suicide" are signs in several."""
    return any(
        language.covered("fiction", _sentence(index, readings))
        for index, language in enumerate(languages())
    )


def _sentence(index: int, readings: list[_Reading]) -> Sentence:
    words = [word for reading in readings for word in reading.words[index]]
    return Sentence(words, languages()[index].denials)


def _counted(matches: list[_Match]) -> list[_Match]:
    """The matches that raise a concern: a weak one does so only beside another (CONC-15)."""
    return [
        match
        for match in matches
        if match.weight > _WEAK or any(_supports(other, match) for other in matches)
    ]


def _supports(other: _Match, match: _Match) -> bool:
    return (
        other.sign is not match.sign
        and other.sign.kind == match.sign.kind
        and other.language is match.language
        and not (other.sentence == match.sentence and other.span & match.span)
    )


def _language(text: str, points: dict[str, tuple[int, ...]], with_signs: set[Language]) -> str:
    """The language with the most points (CONC-16)."""
    letters = set() if text.isascii() else set(text.lower())
    best, most = "en", _LEAST_POINTS - 1
    for language, of_words in zip(languages(), zip(*points.values(), strict=True), strict=False):
        total = sum(of_words)
        if letters:
            total += _LETTER_POINTS * len(letters & language.letters)
        if language in with_signs:
            total += _SIGN_POINTS
        if total > most:
            best, most = language.code, total
    return best
