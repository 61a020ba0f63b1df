"""The places where a text names the key, or a rival to it (ANS-18 to ANS-21)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from fractions import Fraction
from functools import lru_cache
from itertools import takewhile
from operator import eq
from typing import Final, NamedTuple

from hornbook_kernel.answers.key import Key, spelling
from hornbook_kernel.answers.maths import Maths, Verdict, compare, find_spans, parse
from hornbook_kernel.answers.numerals import digits_of
from hornbook_kernel.answers.quantities import PERCENT, Quantity
from hornbook_kernel.answers.roles import Role
from hornbook_kernel.answers.splitting import split
from hornbook_kernel.answers.terms import USUAL_UNKNOWNS, Term, is_significant
from hornbook_kernel.answers.vocabulary import Phrase, Phrases

_HUNDREDTH: Final = Fraction(1, 100)
_SHORTEST_MISSPELT: Final = 6
_BLANK: Final = re.compile(r"[?_□] ?/|/ ?[?_□]|\{[?_□]+\}")
_WORD: Final = re.compile(r"\w+(?:['’]\w+)?")


class Match(IntEnum):
    """How close a mention is to the key. The closest comes first."""

    KEY = auto()
    NEAR = auto()
    """A teacher might accept it or not: a rounded value, a misspelling, a division left undone."""
    UNREAD = auto()
    """Mathematics that code cannot compare with the key."""
    RIVAL = auto()


class Kind(Enum):
    QUANTITY = auto()
    PHRASE = auto()
    LETTER = auto()
    OTHER_WORDS = auto()
    """Words that may be a rival answer, or may be anything else."""


@dataclass(frozen=True, slots=True)
class Mention:
    """A place where a text names the key or a rival: the terms from `first` up to `end`.

    It is `given` if the question's stem has it too.
    """

    first: int
    end: int
    kind: Kind
    match: Match
    given: bool = False
    is_equal: bool = False
    """Whether a mention that is not the key has the key's value, in another form."""


class _Matched(NamedTuple):
    """What a mention of a piece of mathematics is, wherever it stands."""

    match: Match
    given: bool = False
    is_equal: bool = False


def find_mentions(text: str, terms: Sequence[Term], key: Key) -> list[Mention]:
    """Find every mention in a text, in order and without overlap."""
    has_phrases = key.phrases or key.rivals
    given = {phrase for *_, phrase in _phrases_in(key.question.stem, key)} if has_phrases else ()
    found = _phrases_in(terms, key) if has_phrases else ()
    phrases = {first: (end, phrase) for first, end, phrase in found}
    key_words = {word for phrase in key.phrases for word in phrase if word.isalpha()}
    has_numbers = key.quantities or any(w[-1].isdigit() for p in key.phrases for w in p)
    mentions: list[Mention] = []
    at = 0
    while at < len(terms):
        term, end = terms[at], at + 1
        if at in phrases:
            end, phrase = phrases[at]
            match = Match.KEY if phrase in key.phrases else Match.RIVAL
            if match is Match.KEY and end == at + 1:
                match = _match_spelling(text[term.start : term.end], key)
            mentions.append(Mention(at, end, Kind.PHRASE, match, phrase in given))
        elif term.role is Role.QUANTITY and not term.quantity and not _names_choice(term, key):
            mentions.append(Mention(at, end, Kind.QUANTITY, *_of_mathematics(term.maths, key)))
        elif term.quantity and key.maths:
            mentions.append(Mention(at, end, Kind.QUANTITY, Match.UNREAD))
        elif term.quantity and has_numbers:
            mentions.append(_of_quantity(text, terms, at, term.quantity, key))
        elif _names_choice(term, key) and _is_letter(terms, at):
            match = Match.KEY if key.letters[term.text.strip("()").lower()] else Match.RIVAL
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
    return [_held_to_code(mention, text, terms, key) for mention in mentions]


def _held_to_code(mention: Mention, text: str, terms: Sequence[Term], key: Key) -> Mention:
    """A code is only near the key without its zeros, as 101 is near 0101 (ANS-49)."""
    if mention.match is not Match.KEY or mention.kind is Kind.LETTER:
        return mention
    written = text[terms[mention.first].start : terms[mention.end - 1].end]
    if not key.lacks_digits(written):
        return mention
    return replace(mention, match=Match.NEAR, is_equal=True)


def _names_choice(term: Term, key: Key) -> bool:
    return term.text.strip("()").lower() in key.letters


def _match_spelling(written: str, key: Key) -> Match:
    """Match a word that is the key but perhaps for an apostrophe or an accent.

    Such a word may be another word: "it's" is not "its".
    """
    own = spelling(written)
    if not key.spellings or own in key.spellings:
        return Match.KEY
    shown = {spelling(word) for word in _WORD.findall(key.question.text)}
    is_twin = split(own)[0].text in {split(word)[0].text for word in key.spellings if split(word)}
    if is_twin and own in shown and not shown.isdisjoint(key.spellings):
        return Match.RIVAL
    differs = all(("'" in word) != ("'" in own) for word in key.spellings)
    return Match.NEAR if is_twin and differs else Match.KEY


def _is_another_letters(terms: Sequence[Term], at: int, key: Key) -> bool:
    """Whether a quantity is given as the value of another letter than the key's."""
    if not key.subject or at < 2:
        return False
    letter, link = terms[at - 2 : at]
    is_linked = link.text == "=" or (link.role is Role.CUE and letter.text in USUAL_UNKNOWNS)
    return is_linked and letter.role is Role.VARIABLE and letter.text != key.subject


def _of_quantity(
    text: str, terms: Sequence[Term], at: int, quantity: Quantity, key: Key
) -> Mention:
    match = _match(quantity, key)
    if match is Match.RIVAL and _BLANK.search(key.question.text):  # "12/20" for "3/5 = ?/20"
        written = parse(text[terms[at].start : terms[at].end], key.question.locale)
        match = _of_mathematics(written, key).match
    is_given = (quantity.value, quantity.written) in key.question.figures
    if _is_another_letters(terms, at, key):
        return Mention(at, at + 1, Kind.QUANTITY, Match.RIVAL, is_given)
    is_equal = match is not Match.KEY and any(_may_be_equal(quantity, q) for q in key.quantities)
    return Mention(at, at + 1, Kind.QUANTITY, match, is_given, is_equal)


def _may_be_equal(quantity: Quantity, wanted: Quantity) -> bool:
    """Whether they are the same amount, under either reading of an ambiguous number."""
    return any(mine.same_amount(one) for mine in quantity.readings() for one in wanted.readings())


@lru_cache(maxsize=256)
def _of_mathematics(maths: Maths | None, key: Key) -> _Matched:
    forms = key.as_mathematics()
    if maths is None or not forms:
        return _Matched(Match.UNREAD)
    stem = key.question.text
    found = [compare(form, maths, stem) for form in forms]
    verdicts = {comparison.verdict for comparison in found}
    if Verdict.SAME in verdicts:
        return _Matched(Match.KEY, _stem_shows_key(key))
    sides = maths.sides[:-1]
    shows_key = any(compare(f, s, stem).verdict is Verdict.SAME for f in forms for s in sides)
    if not shows_key and any(comparison.advice == "handed_back" for comparison in found):
        return _Matched(Match.RIVAL, given=True)
    if Verdict.UNFINISHED in verdicts or shows_key:
        return _Matched(Match.NEAR, is_equal=True)
    match = Match.UNREAD if Verdict.UNKNOWN in verdicts else Match.RIVAL
    return _Matched(match)


@lru_cache(maxsize=256)
def _stem_shows_key(key: Key) -> bool:
    question = key.question
    digits = digits_of(question.text)
    if not any(digits_of(form.text) in digits for form in key.maths):
        return False
    spans = find_spans(question.text, question.locale, key.maths[0])
    shown = [span.maths for span in spans if span.maths]
    found = (compare(form, one, question.text) for form in key.maths for one in shown)
    return any(comparison.verdict is Verdict.SAME for comparison in found)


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
    matches = (_match_one(quantity, wanted, key) for wanted in key.quantities)
    return min(matches, default=Match.RIVAL)


def _match_one(quantity: Quantity, wanted: Quantity, key: Key) -> Match:
    if wanted.unit == PERCENT and quantity.unit is None and quantity.value == wanted.value:
        return Match.KEY
    if not quantity.same_amount(wanted):
        is_near = (
            _is_rounded(quantity, wanted)
            or _may_be_in_asked_unit(quantity, wanted, key)
            or _may_be_equal(quantity, wanted)
        )
        return Match.NEAR if is_near else Match.RIVAL
    if key.needs_its_figures and not quantity.same_figures(wanted):
        return Match.RIVAL
    are_given = all((number, ()) in key.question.figures for number in quantity.written)
    is_division = len(quantity.written) == 2 and not wanted.written
    if is_division and (wanted.value.denominator == 1 or are_given):
        return Match.NEAR
    if wanted.unit is None and quantity.unit:
        sizes = key.question.sizes(quantity.unit)
        return Match.NEAR if sizes and quantity.unit.size not in sizes else Match.KEY
    return Match.KEY


def _may_be_in_asked_unit(quantity: Quantity, wanted: Quantity, key: Key) -> bool:
    """Whether a bare key could count a unit of the question, as 25 could mean $0.25 in cents."""
    if wanted.unit or not quantity.unit:
        return False
    amount = quantity.value * quantity.unit.size
    return any(amount == wanted.value * size for size in key.question.sizes(quantity.unit))


def _is_rounded(quantity: Quantity, wanted: Quantity) -> bool:
    """Whether a decimal is a fraction to two places or more, as 0.33 is 1/3."""
    return (
        bool(wanted.written)
        and not quantity.written
        and 0 < abs(quantity.plain_value - wanted.plain_value) < _HUNDREDTH
    )


def _is_misspelt(word: str, wanted: str) -> bool:
    """Whether two long words differ in one stretch of at most two letters."""
    longest, shortest = max(len(word), len(wanted)), min(len(word), len(wanted))
    if word == wanted or len(wanted) < _SHORTEST_MISSPELT:
        return False
    shared = _shared_start(word, wanted) + _shared_start(word[::-1], wanted[::-1])
    return min(shared, shortest) >= longest - 2


def _shared_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, one, other)))
