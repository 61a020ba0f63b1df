"""The pieces of mathematics in a sentence, as terms that can be mentions (ANS-41, ANS-42)."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Final

from hornbook_kernel.answers.digits import rewrite
from hornbook_kernel.answers.key import Key
from hornbook_kernel.answers.maths import Maths, Span, compare, find_spans
from hornbook_kernel.answers.quantities import Quantity
from hornbook_kernel.answers.roles import Role
from hornbook_kernel.answers.terms import Term
from hornbook_kernel.answers.tokens import Passage

_BEYOND_A_NUMBER: Final = re.compile(
    r"[\\|\[!]|abs\(|[0-9] ?[,;][^()]{1,40}[)\]]|[0-9] e[-+]?[0-9]"
)
_NOTATION: Final = re.compile(
    r"10 ?[\^⁰¹²³⁴-⁹⁻]|[0-9] [eE][-+]?[0-9]|frac ?[0-9]|[-−]\([0-9.,/]{1,60}\)"
)
"""Plain numbers that only `maths` reads: a power of ten, `\\frac12` and `-(5)`."""
_ENCLOSING: Final = re.compile(r"\||abs|sqrt|√")
"""As in `|x| = 2` and `√x = 4`, which are yet to be solved."""
_HOLDS_NUMBERS: Final = ("pair", "interval", "matrix", "expression")


def with_mathematics(passage: Passage, terms: list[Term], key: Key) -> list[Term]:
    """The terms, with one term in place of each piece that has to be read whole."""
    if key.maths:
        pieces = _spans(passage, key, key.maths[0])
        return _merged(terms, [_whole(passage, span) for span in pieces])
    has_operator = any(term.role is Role.OPERATOR for term in terms)
    if not key.quantities or not (has_operator or _BEYOND_A_NUMBER.search(passage.text)):
        return terms
    spans = [span for span in _spans(passage, key, None) if not _is_one_term(span)]
    hidden = (span for span in spans if _hides_no_key(span, terms, key))
    unread = [_whole(passage, span._replace(maths=None)) for span in hidden]
    worth_the_key = [_whole(passage, side) for span in spans for side in _sums(passage, span, key)]
    inside = {
        at
        for span in spans
        if span.maths and _holds_numbers(span.maths)
        for at in range(span.start, span.end)
    }
    marked = [replace(t, is_inside=True) if t.quantity and t.start in inside else t for t in terms]
    return _merged(marked, worth_the_key + unread)


def _is_one_term(span: Span) -> bool:
    """Whether a span is a plain number that the sentence's own reader has read already."""
    if span.maths is None or not span.maths.is_plain:
        return False
    return not _NOTATION.search(span.maths.text)


def _hides_no_key(span: Span, terms: Sequence[Term], key: Key) -> bool:
    """Whether a span cannot be read as a number, and none of the numbers in it is the key."""
    if span.maths is not None and not (_NOTATION.search(span.maths.text) and span.maths.letters):
        return False
    inside = _quantities_in(span, terms)
    return not any(one.same_amount(wanted) for one in inside for wanted in key.quantities)


def _quantities_in(span: Span, terms: Sequence[Term]) -> list[Quantity]:
    first, end = (bisect_left(terms, at, key=attrgetter("start")) for at in (span.start, span.end))
    return [term.quantity for term in terms[first:end] if term.quantity]


def _holds_numbers(maths: Maths) -> bool:
    """Whether the numbers in it are only parts of it, as the slope is of "y = 1/2 x + 2"."""
    last = (maths, *maths.sides)[-1]
    is_formula = (
        maths.kind == "equation" and last.kind == "expression" and len(last.text.strip()) > 1
    )
    first = (*maths.sides, maths)[0]
    is_enclosed = _ENCLOSING.search(first.text) and (first.letters or maths.kind == "number")
    return is_formula or bool(is_enclosed) or maths.kind in _HOLDS_NUMBERS


def _spans(passage: Passage, key: Key, like: Maths | None) -> Iterator[Span]:
    text, starts, ends = rewrite(passage, like)
    for start, end, maths in find_spans(text, key.question.locale, like):
        yield Span(starts[start], ends[end - 1], maths)


def _sums(passage: Passage, span: Span, key: Key) -> Iterator[Span]:
    """A span's last side, if it is a calculation left undone that comes to the key."""
    last = span.maths.sides[-1] if span.maths and span.maths.sides else None
    if (
        last is None
        or (last.is_plain and not _NOTATION.search(last.text))
        or last.letters
        or last.value is None
    ):
        return
    if any(last.value == quantity.value for quantity in key.quantities):
        found = (compare(form, last, key.question.text) for form in key.as_mathematics())
        if any(comparison.advice == "handed_back" for comparison in found):
            return
        start = passage.text.rfind("=", span.start, span.end) + 1
        yield Span(max(start, span.start), span.end, last)


def _whole(passage: Passage, span: Span) -> Term:
    text = "".join(passage.text[span.start : span.end].split())
    return Term(text, Role.QUANTITY, span.start, span.end, maths=span.maths)


def _merged(terms: Sequence[Term], pieces: Sequence[Term]) -> list[Term]:
    covered = {at for piece in pieces for at in range(piece.start, piece.end)}
    outside = (t for t in terms if t.start not in covered and t.end - 1 not in covered)
    return sorted([*outside, *pieces], key=lambda term: term.start)
