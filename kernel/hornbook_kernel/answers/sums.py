"""The key as a small sum in words: "one less than 57", "double 28" (ANS-43)."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Final

from hornbook_kernel.answers.roles import Role
from hornbook_kernel.answers.stances import Reading
from hornbook_kernel.answers.terms import Term

_MOST_WORDS: Final = 5
_LONGEST_GAP: Final = 40


def sums_in_words(reading: Reading) -> Iterator[tuple[int, int]]:
    """Find each sum in words that comes to the key and is not the question's own.

    Each is given as the places of its first and last terms.
    """
    terms, key = reading.terms, reading.key
    wanted = {quantity.value for quantity in key.quantities}
    given = {quantity.value for quantity in key.question.quantities}
    for last, term in enumerate(terms if wanted else ()):
        is_finished = last + 1 < len(terms) and terms[last + 1].role is Role.EQUALS
        if not term.quantity or is_finished or term.quantity.value in given:
            continue
        for first in range(last - 1, max(last - _MOST_WORDS, 0) - 1, -1):
            if _value(reading, terms[first], term, term.quantity.value) in wanted:
                yield first, last
            if terms[first].quantity:
                break


def _value(reading: Reading, first: Term, last: Term, number: Fraction) -> Fraction | None:
    language = reading.language
    start = first.end if first.quantity else first.start
    if last.start - start > _LONGEST_GAP:
        return None
    words = language.phrase(reading.passage.text[start : last.start])
    if not first.quantity:
        return number * language.multiples[words] if words in language.multiples else None
    if words in language.listed("more_than"):
        return number + first.quantity.value
    return number - first.quantity.value if words in language.listed("less_than") else None
