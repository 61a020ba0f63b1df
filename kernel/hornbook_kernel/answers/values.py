"""The values in a text, for callers that have no key to read it against."""

from fractions import Fraction
from typing import Final, NamedTuple

from hornbook_kernel.answers.digits import in_digits
from hornbook_kernel.answers.languages import NO_LOCALE, Locale, read_locale
from hornbook_kernel.answers.maths import Maths, find_spans
from hornbook_kernel.answers.roles import Role
from hornbook_kernel.answers.terms import USUAL_UNKNOWNS, read_terms
from hornbook_kernel.answers.tokens import LONGEST_TEXT

_NOT_AN_OFFER: Final = frozenset(
    {Role.QUANTITY, Role.OPERATOR, Role.DENIAL, Role.WRONG, Role.OR, Role.LABEL, Role.REQUEST}
)
_IS: Final = frozenset({Role.CUE, Role.EQUALS})


class FoundValue(NamedTuple):
    start: int
    end: int
    value: Fraction


def find_values(text: str, locale: str = "") -> list[FoundValue]:
    """Every number, in digits or in words, with its sign."""
    terms = read_terms(text[:LONGEST_TEXT], read_locale(locale))
    return [FoundValue(t.start, t.end, t.quantity.value) for t in terms if t.quantity]


def offered_value(
    response: str, locale: Locale = NO_LOCALE, key: Maths | None = None
) -> str | None:
    """The one piece of mathematics that a response offers, as "it is 7/9" does (ANS-44)."""
    text = in_digits(response[:LONGEST_TEXT], locale, key)
    spans = find_spans(text, locale, key)
    terms = read_terms(text, locale)
    name = ""
    if len(terms) > 2 and terms[0].role is Role.VARIABLE and terms[1].role in _IS:  # "x is 2"
        letter = terms[0].text
        if terms[1].text != "=" and (letter in USUAL_UNKNOWNS or (key and letter in key.letters)):
            name, spans = f"{letter} = ", [span for span in spans if span.start >= terms[1].end]
    if len(spans) != 1:
        return None
    start, end, found = spans[0]
    if found and found.is_plain and text != response and not find_values(response, locale.tag):
        return None  # "which one"
    around = (term for term in terms if term.end <= start or term.start >= end)
    return None if any(term.role in _NOT_AN_OFFER for term in around) else name + text[start:end]
