"""Whether a part of the key or of a turn was left unread, so that a miss is not sure (ANS-48).

`doubts` looks for signs that a turn is right. These rules need no such sign: they ask only whether
code can account for what stands there.
"""

import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from string import digits
from typing import Final

from hornbook_kernel.answers.key import CLOCK, Key
from hornbook_kernel.answers.maths import Maths, Unit
from hornbook_kernel.answers.mentions import Kind, Match
from hornbook_kernel.answers.number_words import without_a_letter
from hornbook_kernel.answers.quantities import Quantity, unit_named
from hornbook_kernel.answers.roles import Role
from hornbook_kernel.answers.stances import Reading, Remark, Stance
from hornbook_kernel.answers.terms import Term

_LONGEST_BARE_ANSWER: Final = 4
_SHORTEST_STEM: Final = 6
_NOT_OFFERING: Final = frozenset({Role.REQUEST, Role.ASKING, Role.WONDERING})
_JOINING: Final = (Role.SMALL, Role.AND)
_IDLE: Final = (Role.STOP, Role.PAUSE, Role.FILLER)
_EVERYDAY_UNITS: Final = ("mm", "cm", "m", "km", "g", "kg", "ml", "l", "s", "min", "h", "$", "£")
_DEGREES: Final = ("°", "°C", "°F", "K")
_DASHES: Final = ("-", "−", "–", "—")
_SHORTEST_MISSPELT: Final = 4
_REACH: Final = 3


def has_unread_part(reading: Reading, claim: Remark | None) -> bool:
    """Whether something was left unread. `claim` is the answer that the turn settles on."""
    key = reading.key
    if key.question.choices:
        return False
    if not reading.terms:
        return any(unicodedata.category(sign) == "So" for sign in reading.text)  # "❤️"
    if key.is_a_time:
        return not CLOCK.search(reading.text) and _may_give_a_number(reading)
    if not key.amounts and not key.maths:
        return _is_unlike_the_words(reading)
    if _has_every_member(reading) or _may_pick_in_words(reading):
        return True
    if claim is None:
        return (
            _may_be_an_amount_in_words(reading)
            or _has_a_letter_for_unit(reading)
            or _may_be_one_number(reading)
        )
    if any(remark.mention.match is Match.KEY for remark in reading.remarks):
        return False
    term = reading.terms[claim.mention.first]
    return (
        _has_unread_neighbour(reading, claim)
        or _may_differ_by_unit(term, key)
        or _may_be_negative(term, reading)
    )


def _may_be_negative(term: Term, reading: Reading) -> bool:
    """Whether a dash before the claim may be its minus sign, as in "it is - 5"."""
    key, given = reading.key, term.quantity
    could_match = key.maths or (given and any(map(given.negated().same_amount, key.amounts)))
    return bool(could_match) and reading.passage.text[: term.start].rstrip().endswith(_DASHES)


def _is_unread(term: Term, reading: Reading) -> bool:
    """Whether it is a word that code has no meaning for, or a number word left unread."""
    if term.role is not Role.CONTENT or term.text[0].isdigit():
        return False
    if reading.language.role(term.text.rstrip(digits)) is Role.LABEL:  # "Q4"
        return False
    return term.text not in reading.language.known or (term.text,) in reading.language.numbers


def _may_give_a_number(reading: Reading) -> bool:
    has_number = any(term.role is Role.QUANTITY for term in reading.terms)
    return has_number or _may_be_an_amount_in_words(reading)


def _has_a_letter_for_unit(reading: Reading) -> bool:
    """Whether a letter after a number may be a unit, as in "150p", and no variable."""
    return any(
        letter.role is Role.VARIABLE and _may_differ_by_unit(number, reading.key)
        for number, letter in pairwise(reading.terms)
    )


def _may_be_an_answer(reading: Reading) -> bool:
    """Whether a turn is short and asks for nothing."""
    said = [term for term in reading.terms if term.role not in _IDLE]
    is_short = 0 < len(said) <= _LONGEST_BARE_ANSWER
    return is_short and _NOT_OFFERING.isdisjoint(term.role for term in said)


def _may_be_an_amount_in_words(reading: Reading) -> bool:
    """Whether words that code cannot read as a number may name the key.

    "A right angle" and "half a dozen" name amounts, and "all gone" and "no apples" name 0.
    """
    remarks, terms = reading.remarks, reading.terms
    if any(remark.mention.match is Match.KEY for remark in remarks):
        return False
    if any(amount.value == 0 for amount in reading.key.amounts):
        roles = {term.role for term in terms}
        has_words = not roles <= {*_IDLE, Role.QUANTITY, Role.OPERATOR, Role.CUE, Role.ANSWER}
        return has_words and _NOT_OFFERING.isdisjoint(roles)
    if any(remark.stance is Stance.DENIED for remark in remarks):
        return False
    return _may_be_an_answer(reading) and any(_is_unread(term, reading) for term in terms)


def _may_be_one_number(reading: Reading) -> bool:
    """Whether seeming guesses are the pieces of one amount, as in "cuatro cincuenta"."""
    if any(remark.mention.match is Match.KEY for remark in reading.remarks):
        return False
    terms = [term for term in reading.terms if term.role is not Role.AND]
    return any(
        one.role is other.role is Role.QUANTITY
        and any(map(str.isalpha, reading.text[one.start : other.end]))
        for one, other in pairwise(terms)
    )


def _has_unread_neighbour(reading: Reading, claim: Remark) -> bool:
    """Whether a term beside the claim may change its value.

    Examples are the 3 of "3 docenas", the 50 of "one pound fifty" and the 6 of "3x add 6".
    """
    terms, first, end = reading.terms, claim.mention.first, claim.mention.end
    for side in (terms[max(0, first - _REACH) : first][::-1], terms[end : end + _REACH]):
        beside = next((term for term in side if not _only_joins(term, reading)), None)
        if beside and _may_change_a_number(beside, reading):
            return True
    return False


def _only_joins(term: Term, reading: Reading) -> bool:
    is_number = (term.text,) in reading.language.numbers  # Portuguese "um" is an article too.
    return term.role in _JOINING or (term.is_article and not is_number)


def _may_change_a_number(term: Term, reading: Reading) -> bool:
    key = reading.key
    if term.role is Role.QUANTITY or (term.text,) in reading.language.numbers:
        return True
    if term.role is Role.OPERATOR:
        return bool(key.maths)
    is_new = term.text not in key.words and term.text not in key.question.words
    is_unit = term.role is Role.CONTENT and unit_named(term.text) is not None
    return is_new and (is_unit or _is_unread(term, reading))


def _may_differ_by_unit(term: Term, key: Key) -> bool:
    """Whether a number counts a unit that it leaves out, or one that cannot be converted."""
    given = term.quantity or term.maths
    if given is None or given.value is None:
        return False
    forms: list[Quantity | Maths] = [*key.amounts, *key.maths]
    for form in forms:
        if form.unit is None or (given.unit and given.unit.dimension == form.unit.dimension):
            continue
        if {given.unit, form.unit} <= set(map(unit_named, _DEGREES)):
            return True
        if any(given.value * size == form.value for size in _other_sizes(form.unit)):
            return True
    return False


def _other_sizes(own: Unit) -> list[Fraction]:
    """The other everyday units of its kind, measured in this one. Any money has hundredths."""
    if own in map(unit_named, "$£€¥"):
        return [Fraction(1, 100)]
    named = filter(None, map(unit_named, _EVERYDAY_UNITS))
    return [u.size / own.size for u in named if u.dimension == own.dimension and u != own]


def _has_every_member(reading: Reading) -> bool:
    """Whether the numbers of a turn are those of a list, however it joins them: "1x6 2x3"."""
    if not (members := reading.key.members):
        return False
    plain = Reading(reading.text, Key("0", reading.key.question))
    return members == {term.quantity.value for term in plain.terms if term.quantity}


def _may_pick_in_words(reading: Reading) -> bool:
    """Whether the turn may pick one of the question's own numbers by describing it.

    "The first one" and "0.45 is smaller" both answer "Which is bigger, 0.5 or 0.45?".
    """
    key, terms = reading.key, reading.terms
    figures = key.question.figures
    if not any((amount.value, amount.written) in figures for amount in key.amounts):
        return False
    picks = any(t.role in (Role.CONTENT, Role.LABEL) or t.text in ("<", ">") for t in terms)
    return picks and key.question.offers_alternatives and _may_be_an_answer(reading)


def _is_unlike_the_words(reading: Reading) -> bool:
    """Whether a turn may mean a key that code only matches word by word."""
    key, terms = reading.key, reading.terms
    if any(remark.mention.kind is Kind.PHRASE for remark in reading.remarks):
        return False
    if any(word[0].isdigit() for phrase in key.phrases for word in phrase):
        return _has_another_shape(reading)
    if key.rivals:  # "15 is composite", for "no"
        return _may_be_an_answer(reading)
    joined = "".join(term.text for term in terms)
    words = [phrase[0] for phrase in key.phrases if len(phrase) == 1]
    return any(_shares_a_stem(joined, word) or _is_misspelt(word, reading) for word in words)


def _is_misspelt(word: str, reading: Reading) -> bool:
    """Whether a short turn has the word but for one letter, as "the hart" has."""
    if len(word) < _SHORTEST_MISSPELT or not _may_be_an_answer(reading):
        return False
    said = (t.text for t in reading.terms if t.role is Role.CONTENT and len(t.text) < len(word) + 2)
    new = (text for text in said if text not in reading.key.question.words)
    return any(not without_a_letter(word).isdisjoint(without_a_letter(text)) for text in new)


def _has_another_shape(reading: Reading) -> bool:
    """Whether the turn gives numbers in a shape that cannot be compared with the key's.

    For the key 3 r 2, "3 r 1" is a miss, but "3.4" and "3 2/5" have another shape.
    """
    said = [term.text for term in reading.terms if term.role not in (*_IDLE, Role.CUE)]
    return _may_give_a_number(reading) and not any(
        _shape(said) == _shape(phrase) or said == list(phrase[: len(said)])
        for phrase in reading.key.phrases
    )


def _shape(words: Sequence[str]) -> list[str]:
    return ["0" if word[0].isdigit() else word for word in words]


def _shares_a_stem(text: str, word: str) -> bool:
    """Whether a text holds the start of a word, as "se evapora" does of "evaporación".

    The rest of the word is left out, since it may be a mere ending such as "-ation".
    """
    stem = word[: _SHORTEST_STEM + 1]
    starts = range(len(stem) - _SHORTEST_STEM + 1)
    return any(stem[at : at + _SHORTEST_STEM] in text for at in starts)
