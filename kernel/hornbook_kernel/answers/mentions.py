"""The places where a text names the key, or a rival to it (ANS-18 to ANS-21)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from fractions import Fraction
from itertools import takewhile
from operator import eq
from typing import Final

from hornbook_kernel.answers.key import Key, Phrase
from hornbook_kernel.answers.quantities import PERCENT, Quantity
from hornbook_kernel.answers.terms import Term, is_significant
from hornbook_kernel.answers.vocabulary import Phrases, Role

_SHORTEST_MISSPELT: Final = 6


class Match(IntEnum):
    """The closest first."""

    KEY = auto()
    NEAR = auto()
    """A teacher might accept it or not: a rounded value, a misspelling, a division left undone."""
    RIVAL = auto()


class Kind(Enum):
    QUANTITY = auto()
    PHRASE = auto()
    LETTER = auto()
    OTHER_WORDS = auto()
    """Words that may be a rival answer, or may be anything else."""


@dataclass(frozen=True, slots=True)
class Mention:
    """The terms from `first` up to `end`. It is `given` if the question's stem has it too."""

    first: int
    end: int
    kind: Kind
    match: Match
    given: bool = False


def find_mentions(terms: Sequence[Term], key: Key) -> list[Mention]:
    """In order, without overlap."""
    given = {phrase for _, _, phrase in _phrases_in(key.question.stem, key)}
    phrases = {first: (end, phrase) for first, end, phrase in _phrases_in(terms, key)}
    key_words = {word for phrase in key.phrases for word in phrase if word.isalpha()}
    has_numbers = key.quantities or any(w[-1].isdigit() for p in key.phrases for w in p)
    mentions: list[Mention] = []
    at = 0
    while at < len(terms):
        term, end = terms[at], at + 1
        if at in phrases:
            end, phrase = phrases[at]
            match = Match.KEY if phrase in key.phrases else Match.RIVAL
            mentions.append(Mention(at, end, Kind.PHRASE, match, phrase in given))
        elif term.quantity and has_numbers:
            match = _match(term.quantity, key)
            is_given = (term.quantity.value, term.quantity.written) in key.question.figures
            mentions.append(Mention(at, end, Kind.QUANTITY, match, is_given))
        elif term.text in key.letters and _is_letter(terms, at):
            match = Match.KEY if key.letters[term.text] else Match.RIVAL
            mentions.append(Mention(at, end, Kind.LETTER, match))
        elif key_words and term.role in (Role.CONTENT, Role.OPERATOR) and term.text.isalnum():
            is_given = term.text in key.question.words
            near = not is_given and any(_is_misspelt(term.text, word) for word in key_words)
            last = mentions[-1] if mentions else None
            if near:
                mentions.append(Mention(at, end, Kind.PHRASE, Match.NEAR))
            elif last and last.kind is Kind.OTHER_WORDS and last.end == at:
                mentions[-1] = Mention(last.first, end, last.kind, last.match, last.given)
            else:
                mentions.append(Mention(at, end, Kind.OTHER_WORDS, Match.RIVAL, is_given))
        at = end
    return mentions


def _phrases_in(terms: Sequence[Term], key: Key) -> Iterator[tuple[int, int, Phrase]]:
    phrases = Phrases({phrase: phrase for phrase in key.phrases + key.rivals})
    places = [at for at, term in enumerate(terms) if is_significant(term)]
    words = [terms[at].text for at in places]
    for index, at in enumerate(places):
        if found := phrases.longest(words, index):
            yield at, places[found[1] - 1] + 1, found[0]


def _is_letter(terms: Sequence[Term], at: int) -> bool:
    """Whether a letter names a choice, and is not the word "a" or "I"."""
    if terms[at].role is Role.VARIABLE or (at and terms[at - 1].role is Role.OPTION):
        return True
    return not any(term.text.isalnum() for term in terms[at + 1 : at + 2])


def _match(quantity: Quantity, key: Key) -> Match:
    matches = [_match_one(quantity, wanted, key) for wanted in key.quantities]
    return min(matches, default=Match.RIVAL)


def _match_one(quantity: Quantity, wanted: Quantity, key: Key) -> Match:
    if wanted.unit == PERCENT and quantity.unit is None and quantity.value == wanted.value:
        return Match.KEY
    if not quantity.same_amount(wanted):
        is_near = _is_rounded(quantity, wanted) or _may_be_in_asked_unit(quantity, wanted, key)
        return Match.NEAR if is_near else Match.RIVAL
    if key.needs_its_figures and not quantity.same_figures(wanted):
        return Match.RIVAL
    are_given = all((number, ()) in key.question.figures for number in quantity.written)
    is_division = len(quantity.written) == 2 and not wanted.written
    if is_division and (wanted.value.denominator == 1 or are_given):
        return Match.NEAR
    if wanted.unit is None and quantity.unit:
        sizes = key.question.sizes(quantity.unit.measure)
        return Match.NEAR if sizes and quantity.unit.size not in sizes else Match.KEY
    return Match.KEY


def _may_be_in_asked_unit(quantity: Quantity, wanted: Quantity, key: Key) -> bool:
    """Whether a bare key could count a unit of the question, as 25 could mean $0.25 in cents."""
    if wanted.unit or not quantity.unit:
        return False
    amount = quantity.value * quantity.unit.size
    return any(amount == wanted.value * size for size in key.question.sizes(quantity.unit.measure))


def _is_rounded(quantity: Quantity, wanted: Quantity) -> bool:
    """Whether a decimal is a fraction to two places or more, as 0.33 is 1/3."""
    return (
        bool(wanted.written)
        and not quantity.written
        and 0 < abs(quantity.plain_value - wanted.plain_value) < Fraction(1, 100)
    )


def _is_misspelt(word: str, wanted: str) -> bool:
    """Whether two long words differ in one stretch of at most two letters."""
    longest = max(len(word), len(wanted))
    if word == wanted or len(wanted) < _SHORTEST_MISSPELT or longest > len(wanted) + 2:
        return False
    return _shared_start(word, wanted) + _shared_start(word[::-1], wanted[::-1]) >= longest - 2


def _shared_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, one, other)))
