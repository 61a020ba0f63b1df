"""What the reader of answers finds in a text, in the forms that diagnosis works with.

Nothing here reads a number itself, and no other module of diagnosis calls the reader.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Final

from hornbook_kernel.answers import answer_reached
from hornbook_kernel.answers.key import read_key
from hornbook_kernel.answers.languages import read_locale
from hornbook_kernel.answers.quantities import PERCENT, Quantity
from hornbook_kernel.answers.question import split_choices
from hornbook_kernel.answers.terms import Term, read_terms
from hornbook_kernel.teaching.diagnosis import numbers
from hornbook_kernel.teaching.diagnosis.numbers import Kind, Number

__all__ = ["Found", "key_numbers", "numbers_in", "offers", "settled_number", "split_choices"]

_OPERATORS: Final = {"+": "+", "-": "-", "*": "×", "÷": "÷", "/": "÷"}
_BRACKETS: Final = ("(", ")")


@dataclass(frozen=True, slots=True)
class Found:
    """A number of a text, and where it stands."""

    number: Number
    start: int
    end: int
    text: str
    """The number as it was typed. Of 1 8/5, which the reader takes for two, it is the 8/5."""
    is_percent: bool
    operator: str = ""
    """The operator that joins it to the next number, if nothing but brackets is between."""


def numbers_in(text: str, locale: str) -> list[Found]:
    terms = read_terms(text, read_locale(locale))
    places = [at for at, term in enumerate(terms) if term.quantity]
    found = [
        _found(text, terms[at], quantity, _operator(text, terms[at + 1 : following]))
        for at, following in pairwise([*places, 0])
        if (quantity := terms[at].quantity)
    ]
    return list(_with_overfull_mixed_numbers(text, found))


def key_numbers(answer: str, question: str, locale: str) -> list[Number] | None:
    """The amounts that a key accepts. None if it is other mathematics, such as an expression."""
    key = read_key(answer, question, locale)
    return [_number(amount, "") for amount in key.quantities] or (None if key.maths else [])


def offers(message: str, answer: str, locale: str = "") -> bool:
    """Whether a message settles on this answer: not denied, an aside or one guess of several."""
    return answer_reached(answer, "", [message], locale).now


def settled_number(message: str, found: Sequence[Found], locale: str) -> Found | None:
    """The first number that the message settles on. What follows an answer only supports it."""
    follows_operator = False
    for one in found:
        is_operand, follows_operator = follows_operator or one.operator, bool(one.operator)
        as_one_number = message[: one.start] + one.text + message[one.end :]
        if not is_operand and offers(as_one_number, one.text, locale):
            return one
    return None


def _found(text: str, term: Term, quantity: Quantity, operator: str) -> Found:
    written = text[term.start : term.end]
    number = _number(quantity, written)
    return Found(number, term.start, term.end, written, quantity.unit == PERCENT, operator)


def _number(quantity: Quantity, written: str) -> Number:
    value, figures = quantity.value, quantity.written
    sign = -1 if value < 0 else 1
    if len(figures) == 2:
        return numbers.fraction(sign * figures[0], figures[1])
    if len(figures) == 3 and figures[0]:
        return numbers.mixed(sign * figures[0], figures[1], figures[2])
    shortest = numbers.as_decimal(value)
    if shortest is None:
        return numbers.fraction(value.numerator, value.denominator)
    # The reader drops the zeros that end a decimal, and 2.50 shows what 2.5 does not.
    digits = "".join(filter(str.isdecimal, written)).lstrip("0")
    zeros = len(digits) - len(str(shortest.digits))
    if zeros > 0 and digits == f"{shortest.digits}{'0' * zeros}":
        return numbers.decimal(sign * int(digits), shortest.places + zeros)
    return shortest


def _operator(text: str, between: Sequence[Term]) -> str:
    match [term for term in between if term.text not in _BRACKETS]:
        case [mark] if text[mark.start : mark.end].lower() != "of":  # "3 of 5" is no product.
            return _OPERATORS.get(mark.text, "")
    return ""


def _with_overfull_mixed_numbers(text: str, found: list[Found]) -> Iterator[Found]:
    """Join a pair such as 1 8/5, which the reader splits but a faulty procedure can give."""
    held: Found | None = None
    for one in found:
        part = one.number
        if held and _is_whole_before(held, one, text):
            number = numbers.mixed(int(held.number.value), part.top, part.bottom)
            held = replace(one, number=number, start=held.start)
            continue
        if held:
            yield held
        held = one
    if held:
        yield held


def _is_whole_before(first: Found, second: Found, text: str) -> bool:
    kinds = (first.number.kind, second.number.kind)
    is_positive = second.number.value > 0
    return (
        kinds == (Kind.WHOLE, Kind.FRACTION)
        and is_positive
        and text[first.end : second.start] == " "
    )
