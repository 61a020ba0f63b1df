"""Why code may have misunderstood a turn, and so cannot tell (ANS-30)."""

import re
from fractions import Fraction
from itertools import pairwise
from typing import Final

from hornbook_kernel.answers.forms import WHOLE_SETS
from hornbook_kernel.answers.key import CLOCK, Key
from hornbook_kernel.answers.mentions import Kind, Match
from hornbook_kernel.answers.number_words import first_words, resembles_number
from hornbook_kernel.answers.numerals import digits_of
from hornbook_kernel.answers.roles import Role
from hornbook_kernel.answers.stances import Reading, Stance
from hornbook_kernel.answers.tokens import is_in_another_language
from hornbook_kernel.answers.vocabulary import Language, Phrase

_REPEATING: Final = re.compile(r"[0-9][.,][0-9]{0,20}\([0-9]{1,20}\)")
_FORMULA: Final = re.compile("[a-z]+[0-9][a-z0-9]*")
_WORDS_OF_A_STATEMENT: Final = 4
_SHORTEST_NAME: Final = 4
_LONGEST_NUMBER_WORD: Final = 30


def may_be_misunderstood(reading: Reading, *, offers: bool) -> bool:
    """Whether a turn that seems to miss the key may have been misread.

    `offers` is whether the turn settles on some other answer, or on a list of guesses.
    """
    return (
        not reading.key.is_understood
        or _may_be_misread(reading, offers)
        or _has_misspelt_number(reading)
        or _may_be_a_fraction(reading)
        or _may_be_reworded(reading, reading.key)
        or _has_keys_digits(reading)
        or _may_be_changed_by_a_word(reading)
        or _may_be_said_otherwise(reading)
        or _may_be_the_time(reading)
        or _may_be_its_formula(reading)
    )


def may_be_guesses(reading: Reading) -> bool:
    """Whether a word of an unknown language, such as an "or", joins the key to another number."""
    words = [token.text for token in reading.passage.tokens if token.text.isalpha()]
    if not reading.language.known.isdisjoint(words) or not reading.key.words.isdisjoint(words):
        return False
    offers = [r.mention for r in reading.remarks if r.stance in (Stance.OFFERED, Stance.PASSING)]
    return any(
        other.first == one.end + 1
        and reading.terms[one.end].role is Role.CONTENT
        and one.kind is other.kind is Kind.QUANTITY
        and one.match is not other.match
        for one, other in pairwise(offers)
    )


def _has_misspelt_number(reading: Reading) -> bool:
    """Whether a word that is nearly a number stands alone, or beside a number in words."""
    terms = [term for term in reading.terms if term.role is not Role.STOP]
    if reading.key.phrases or not terms:
        return False
    if len(terms) == 1 and not terms[0].quantity and terms[0].text in first_words():
        return True
    beside = (
        word
        for pair in pairwise(terms)
        for number, word in (pair, pair[::-1])
        if number.quantity and reading.text[number.start].isalpha()
    )
    return any(
        term.role is Role.CONTENT
        and len(term.text) <= _LONGEST_NUMBER_WORD
        and resembles_number(term.text, reading.language)
        for term in (terms if len(terms) == 1 else beside)
    )


def _may_be_a_fraction(reading: Reading) -> bool:
    """Whether two numbers with one word between them, as in "3 de 4", make a fractional key."""
    wanted = {amount.value for amount in reading.key.amounts if amount.value.denominator > 1}
    terms = reading.terms if wanted else []
    return any(
        top.quantity.value == value * bottom.quantity.value
        for top, word, bottom in zip(terms, terms[1:], terms[2:], strict=False)
        if top.quantity and bottom.quantity and word.role in (Role.SMALL, Role.CONTENT)
        for value in wanted
    )


def _has_keys_digits(reading: Reading) -> bool:
    """Whether the key's digits are all there, in pieces, as in "5 6" and "3 and 2 left over"."""
    if digits_of(reading.text) not in reading.key.digits:
        return False
    pieces = [term for term in reading.terms if term.role is Role.QUANTITY]
    if len(pieces) < 2 or any(r.mention.match is Match.KEY for r in reading.remarks):
        return False
    roles = {term.role for term in reading.terms}
    has_operator = any(t.role is Role.OPERATOR and t.text != ":" for t in reading.terms)
    is_a_sum = has_operator and roles.isdisjoint((Role.CONTENT, Role.SMALL))
    return not is_a_sum


def _may_be_changed_by_a_word(reading: Reading) -> bool:
    """Whether something after a number may turn it into the key.

    Examples are "5 below zero", "0.3 recurring", "0.(3)" and "3.6k".
    """
    wanted = [amount.value for amount in reading.key.amounts]
    if any(value.denominator > 1 for value in wanted) and _REPEATING.search(reading.text):
        return True
    for term, after in pairwise(reading.terms if wanted else ()):
        if not term.quantity:
            continue
        given = term.quantity.value
        if after.text == "k" and 1000 * given in wanted:
            return True
        if after.role is Role.CONTENT and any(_is_size_or_start(given, one) for one in wanted):
            return True
    return False


def _is_size_or_start(given: Fraction, wanted: Fraction) -> bool:
    is_start = (
        given.denominator > 1 and wanted.denominator % 3 == 0 and 0 < 10 * (wanted - given) < 1
    )
    return is_start or given == -wanted > 0


def _may_be_said_otherwise(reading: Reading) -> bool:
    """Whether the key is a verdict or a whole set, which the turn may give in other words.

    "None" may mean "no solution", and "true" or "it is prime" may mean "yes".
    """
    key = reading.key
    if any(remark.mention.kind is not Kind.OTHER_WORDS for remark in reading.remarks):
        return False
    if any(form.tree.text in WHOLE_SETS for form in key.maths):
        return any(term.role not in (Role.FILLER, Role.STOP) for term in reading.terms)
    verdicts = {word for group in reading.language.opposites for word in group}
    if key.question.choices or verdicts.isdisjoint(key.phrases):
        return False
    return any(
        (term.text,) in verdicts or (term.role is Role.CONTENT and term.text in key.question.words)
        for term in reading.terms
    )


def _may_be_the_time(reading: Reading) -> bool:
    """Whether "1:30" or "1h30" is a key of 90 minutes, or "15:15" is one of 3:15."""
    times = [(int(large), int(small)) for large, small in CLOCK.findall(reading.text)]
    key = reading.key
    if not times:
        return False
    shown = [time for form in key.texts for time in CLOCK.findall(form)]
    on_dial = {(int(hour) % 12, int(minute)) for hour, minute in shown}
    amounts = {amount.value for amount in key.amounts}
    return any(
        (large % 12, small) in on_dial
        or not amounts.isdisjoint((60 * large + small, large + Fraction(small, 60)))
        for large, small in times
    )


def _may_be_its_formula(reading: Reading) -> bool:
    """Whether one of the key and the turn has a formula, such as CO2, and the other a name."""
    key = reading.key
    if not key.phrases or key.question.choices:
        return False
    words = [term.text for term in reading.terms if term.role is Role.CONTENT]
    has_formula = any(map(_FORMULA.fullmatch, words))
    if any(_FORMULA.fullmatch(" ".join(phrase)) for phrase in key.phrases):
        return not has_formula and any(len(word) >= _SHORTEST_NAME for word in words)
    return has_formula


def _may_be_misread(reading: Reading, offers: bool) -> bool:
    """Whether the turn's language keeps code from being sure of a miss."""
    key, language = reading.key, reading.language
    if key.phrases and language is not key.question.language:
        return not any(remark.mention.kind is not Kind.OTHER_WORDS for remark in reading.remarks)
    names_key = any(remark.mention.match is Match.KEY for remark in reading.remarks)
    if offers and not names_key:
        return False
    is_foreign = not key.phrases and is_in_another_language(reading.passage, key.words)
    return is_foreign or (names_key and key.question.is_foreign and _has_words(reading))


def _has_words(reading: Reading) -> bool:
    return any(term.role is Role.CONTENT for term in reading.terms)


def _may_be_reworded(reading: Reading, key: Key) -> bool:
    """Whether the turn may give the key in other words, in another order, or by its position."""
    if not key.phrases and not key.question.choices:
        return False
    for mention in (remark.mention for remark in reading.remarks):
        is_twin = (reading.terms[mention.first].text,) in key.phrases
        if mention.match is Match.KEY or (is_twin and mention.kind is Kind.PHRASE):
            return False
    words, language = {term.text for term in reading.terms}, reading.language
    if key.question.choices:
        return any((word,) in language.listed("positions") for word in words)
    words |= {one.text + other.text for one, other in pairwise(reading.terms)}
    content = {term.text for term in reading.terms if term.role is Role.CONTENT}
    new = {w for w in content - key.question.words if (w,) not in language.listed("place_kinds")}
    return any(
        words.issuperset(phrase)
        or "".join(phrase) in words
        or new == {phrase[-1]}
        or (content and _is_statement(phrase, language))
        for phrase in key.phrases
        if all(word.isalpha() and len(word) > 1 for word in phrase)
    )


def _is_statement(phrase: Phrase, language: Language) -> bool:
    """Whether a key is more than a name, as "she was ill" and "in the forest" are."""
    has_grammar = any(language.role(word) in (Role.SMALL, Role.CUE) for word in phrase)
    return len(phrase) >= _WORDS_OF_A_STATEMENT or (len(phrase) > 1 and has_grammar)
