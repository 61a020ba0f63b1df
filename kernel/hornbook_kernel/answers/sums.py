"""The key as a small sum in words: "one less than 57", "double 28" (ANS-43)."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Final

from hornbook_kernel.answers.key import Key
from hornbook_kernel.answers.roles import Role
from hornbook_kernel.answers.stances import Reading
from hornbook_kernel.answers.vocabulary import Language, Phrase

_MOST_WORDS: Final = 5
_LONGEST_GAP: Final = 40


def sums_in_words(reading: Reading) -> Iterator[tuple[int, int]]:
    """Find each sum in words that comes to the key and is not the question's own.

    Each is given as the places of its first and last terms.
    """
    terms, key = reading.terms, reading.key
    for last, term in enumerate(terms if key.quantities else ()):
        if not term.quantity or term.quantity.value in key.question.values:
            continue
        if last + 1 < len(terms) and terms[last + 1].role is Role.EQUALS:
            continue
        number = term.quantity.value
        multiples = _multiples(key, reading.language).get(number, ())
        for first in range(last - 1, max(last - _MOST_WORDS, 0) - 1, -1):
            if other := terms[first].quantity:
                links = _links(other.value, number, reading)
                if links and _words(reading, terms[first].end, term.start) in links:
                    yield first, last
                break
            if multiples and _words(reading, terms[first].start, term.start) in multiples:
                yield first, last


@lru_cache(maxsize=256)
def _multiples(key: Key, language: Language) -> dict[Fraction, list[Phrase]]:
    """For each number that the key is a multiple of, the words that say so, such as "double"."""
    found: dict[Fraction, list[Phrase]] = {}
    for quantity in key.quantities:
        for words, times in language.multiples.items():
            found.setdefault(quantity.value / times, []).append(words)
    return found


def _links(first: Fraction, last: Fraction, reading: Reading) -> frozenset[Phrase]:
    """Give the words between two numbers that would make them come to the key."""
    wanted = [quantity.value for quantity in reading.key.quantities]
    more = reading.language.listed("more_than") if last + first in wanted else frozenset()
    return more | reading.language.listed("less_than") if last - first in wanted else more


def _words(reading: Reading, start: int, end: int) -> Phrase | None:
    is_near = end - start <= _LONGEST_GAP
    return reading.language.phrase(reading.passage.text[start:end]) if is_near else None
