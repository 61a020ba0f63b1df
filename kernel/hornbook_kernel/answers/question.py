"""What a question gives: its choices, and the numbers, units and words of its stem (ANS-12)."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from string import ascii_lowercase
from typing import Final

from hornbook_kernel.answers.languages import NO_LOCALE, Locale
from hornbook_kernel.answers.quantities import NAMED_UNITS, Quantity
from hornbook_kernel.answers.roles import Role
from hornbook_kernel.answers.terms import Term, read_prose, terms_of
from hornbook_kernel.answers.tokens import LONGEST_TEXT
from hornbook_kernel.answers.vocabulary import Language, languages

_CHOICE: Final = re.compile(r"(?<![^\s])\(?([A-Za-z])(?:\)|[.:](?=\s))")


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    """The stem as it was written."""
    language: Language
    locale: Locale
    """The locale that was named. Where none was, it has the stem's language and no decimal mark."""
    is_foreign: bool
    """Whether the locale, or else the stem, is in a language that has no file."""
    choices: dict[str, str]
    """The text of each choice, by its letter."""
    stem: list[Term]
    words: frozenset[str]
    """The text of every term of the stem."""
    quantities: list[Quantity]
    figures: frozenset[tuple[Fraction | int, tuple[int, ...]]]
    """The value of each quantity, and how it is written."""
    units: frozenset[tuple[str, Fraction]]
    """The measure and size of each unit that the stem names."""
    asks_for_form: bool
    offers_alternatives: bool
    """Whether it asks "which?" or has an "or"."""
    asks_for_percent: bool
    asked_kinds: frozenset[str]
    """The "triangle" of "Which triangle?" and of "What kind of triangle?"."""
    counted_part: int | None
    """The 8 of "How many eighths?"."""

    def sizes(self, measure: str) -> set[Fraction]:
        """The sizes of the units of this measure that the stem names."""
        return {size for named, size in self.units if named == measure}


def read_question(text: str, locale: Locale = NO_LOCALE) -> Question:
    return _read_question(text[-LONGEST_TEXT:], locale)


@lru_cache(maxsize=128)
def _read_question(text: str, locale: Locale) -> Question:
    stem_text, choices = split_choices(text)
    passage = read_prose(stem_text, locale)
    stem, language = terms_of(passage), passage.language
    quantities = [term.quantity for term in stem if term.quantity]
    words = frozenset(term.text for term in stem)
    tokens = [token.text for token in passage.tokens]
    is_unknown = sum(map(str.isalpha, tokens)) > 2 and language.known.isdisjoint(tokens)
    units = [NAMED_UNITS[token] for token in tokens if token in NAMED_UNITS and token != "in"]
    counted = (after.text for term, after in pairwise(stem) if term.text == "many")
    return Question(
        text=stem_text,
        language=language,
        locale=locale if locale.language else replace(locale, language=language.code),
        is_foreign=locale.language not in languages() if locale.language else is_unknown,
        choices=choices,
        stem=stem,
        words=words,
        quantities=quantities,
        figures=frozenset((quantity.value, quantity.written) for quantity in quantities),
        units=frozenset((unit.measure, unit.size) for unit in units),
        asks_for_form=language.says("form_requests", tokens),
        offers_alternatives="which" in words or any(term.role is Role.OR for term in stem),
        asks_for_percent=not words.isdisjoint(("%", "percentage")),
        asked_kinds=frozenset(
            after.text for term, after in pairwise(stem) if term.text in ("which", "what", "of")
        ),
        counted_part=language.parts.get((next(counted, ""),)),
    )


def split_choices(text: str) -> tuple[str, dict[str, str]]:
    marks: list[re.Match[str]] = []
    for mark in _CHOICE.finditer(text):
        if mark[1].lower() == "a" and len(marks) < 2:
            marks = [mark]
        elif mark[1].lower() == ascii_lowercase[len(marks) : len(marks) + 1]:
            marks.append(mark)
    if len(marks) < 2:
        return text, {}
    stem, choices = [text[: marks[0].start()]], {}
    for mark, end in zip(marks, [*(mark.start() for mark in marks[1:]), len(text)], strict=True):
        choices[mark[1].lower()], _, rest = text[mark.end() : end].partition("\n")
        stem.append(rest)
    return "\n".join(stem), choices
