"""What a question gives: its choices, and the numbers, units and words of its stem (ANS-12)."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise
from string import ascii_lowercase
from typing import Final

from hornbook_kernel.answers.languages import NO_LOCALE, Locale
from hornbook_kernel.answers.maths import Unit
from hornbook_kernel.answers.maths.task import Request, read_task
from hornbook_kernel.answers.quantities import Quantity, unit_named
from hornbook_kernel.answers.roles import Role
from hornbook_kernel.answers.terms import Term, read_prose, terms_of
from hornbook_kernel.answers.tokens import LONGEST_TEXT, Passage, has_words
from hornbook_kernel.answers.vocabulary import Language, languages

_CHOICE: Final = re.compile(r"(?<![^\s])\(?([A-Za-z])(?:\)|[.:](?=\s))")


class Question:
    """A question's choices and its stem. The stem is read only as far as a check needs it."""

    def __init__(self, text: str, locale: Locale) -> None:
        self.locale = locale
        self.text, self.choices = split_choices(text)

    def locale_for(self, text: str) -> Locale:
        """The locale in which to read a text. With none named, it has the stem's language."""
        if self.locale.language or not has_words(text):
            return self.locale
        return self._locale_of_stem

    def sizes(self, unit: Unit) -> set[Fraction]:
        """The sizes of the units of this one's kind that the stem names."""
        return {named.size for named in self._units if named.dimension == unit.dimension}

    @property
    def language(self) -> Language:
        return self._passage.language

    @cached_property
    def is_foreign(self) -> bool:
        """Whether the locale, or else the stem, is in a language that has no file."""
        if self.locale.language:
            return self.locale.language not in languages()
        words = [word for word in self.tokens if word.isalpha()]
        return len(words) > 2 and self.language.known.isdisjoint(words)

    @cached_property
    def stem(self) -> list[Term]:
        return terms_of(self._passage)

    @cached_property
    def words(self) -> frozenset[str]:
        """The text of every term of the stem."""
        return frozenset(term.text for term in self.stem)

    @cached_property
    def quantities(self) -> list[Quantity]:
        return [term.quantity for term in self.stem if term.quantity]

    @cached_property
    def values(self) -> frozenset[Fraction]:
        return frozenset(quantity.value for quantity in self.quantities)

    @cached_property
    def figures(self) -> frozenset[tuple[Fraction | int, tuple[int, ...]]]:
        """The value of each quantity, and how it is written."""
        return frozenset((quantity.value, quantity.written) for quantity in self.quantities)

    def asks(self, request: Request) -> bool:
        return read_task(self.text, self.locale).asks(request)

    @property
    def asks_for_percent(self) -> bool:
        return not self.words.isdisjoint(("%", "percentage"))

    @cached_property
    def offers_alternatives(self) -> bool:
        """Whether it asks "which?" or has an "or"."""
        return "which" in self.words or any(term.role is Role.OR for term in self.stem)

    @cached_property
    def asked_kinds(self) -> frozenset[str]:
        """The kinds of thing that it asks for.

        That is the "triangle" of "Which triangle?" and of "What kind of triangle?".
        """
        pairs = pairwise(term.text for term in self.stem)
        return frozenset(after for word, after in pairs if word in ("which", "what", "of"))

    @cached_property
    def counted_part(self) -> int | None:
        """The denominator that it asks to have counted: 8 for "How many eighths?"."""
        counted = (after.text for term, after in pairwise(self.stem) if term.text == "many")
        return self.language.parts.get((next(counted, ""),))

    @cached_property
    def _locale_of_stem(self) -> Locale:
        return replace(self.locale, language=self.language.code)

    @cached_property
    def _passage(self) -> Passage:
        return read_prose(self.text, self.locale)

    @cached_property
    def tokens(self) -> list[str]:
        return [token.text for token in self._passage.tokens]

    @cached_property
    def _units(self) -> set[Unit]:
        named = (unit_named(word) for word in self.tokens if word != "in")
        return set(filter(None, (*named, *(quantity.unit for quantity in self.quantities))))


_read_question: Final = lru_cache(maxsize=128)(Question)


def read_question(text: str, locale: Locale = NO_LOCALE) -> Question:
    return _read_question(text[-LONGEST_TEXT:], locale)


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
