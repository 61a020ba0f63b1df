"""Whether a learner has reached the answer (ANS-29 to ANS-31)."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise
from typing import Final

from hornbook_kernel.answers.guesses import with_guesses
from hornbook_kernel.answers.key import Key, Phrase, read_key
from hornbook_kernel.answers.mentions import Kind, Match
from hornbook_kernel.answers.stances import CLAIMS, Reading, Remark, Stance
from hornbook_kernel.answers.terms import Term
from hornbook_kernel.answers.tokens import LONGEST_TEXT
from hornbook_kernel.answers.vocabulary import PLACE_KINDS, POSITIONS, ROLES, Role
from hornbook_kernel.values import trim

_TURNS: Final = 6
_WORDS_OF_A_STATEMENT: Final = 4


@dataclass(frozen=True, slots=True)
class Reached:
    """`now` is about the latest turn. When not `checkable`, a miss means nothing."""

    reached: bool
    now: bool
    checkable: bool


class _Verdict(Enum):
    YES = auto()
    NO = auto()
    UNSURE = auto()


def answer_reached(answer: str, question: str, said: Sequence[str]) -> Reached:
    """`said` is the learner's turns, oldest first."""
    return key_reached(read_key(answer, question), said)


def key_reached(key: Key, said: Sequence[str]) -> Reached:
    if not key.checkable:
        return Reached(reached=False, now=False, checkable=False)
    verdicts = [_verdict(trim(turn), key) for turn in said[-_TURNS:]]
    reached = _Verdict.YES in verdicts
    return Reached(
        reached=reached,
        now=verdicts[-1:] == [_Verdict.YES],
        checkable=reached or _Verdict.UNSURE not in verdicts,
    )


def read_turn(turn: str, key: Key) -> Reading:
    """Only the end of a very long turn is read, be it the learner's or the tutor's."""
    return Reading(trim(turn)[-LONGEST_TEXT:], key)


def _verdict(turn: str, key: Key) -> _Verdict:
    reading = read_turn(turn, key)
    verdict = _settle(reading)
    if verdict is _Verdict.NO and (len(turn) > LONGEST_TEXT or _may_be_reworded(reading, key)):
        return _Verdict.UNSURE
    return verdict


def _settle(reading: Reading) -> _Verdict:
    """Follow a turn from claim to claim, to the one that it settles on (ANS-29)."""
    held: Remark | None = None
    holds_key = doubt = used_key = False
    since: set[Role] = set()  # the roles that have gone by since the held claim
    place = 0
    for remark, is_guess in with_guesses(reading):
        mention, stance = remark.mention, remark.stance
        _note_roles(since, reading.terms[place : mention.first])
        place = mention.end
        is_key = mention.match is Match.KEY
        if stance is Stance.DENIED and is_key:
            held, holds_key, doubt = (None if holds_key else held), False, False
        elif stance is Stance.WORKING:
            used_key |= is_key and not mention.given
        elif not is_guess and not _is_claim(remark, since, holds_key):
            doubt |= mention.match is not Match.RIVAL and stance in (*CLAIMS, Stance.PASSING)
        elif held and _stands(held, held is reading.remarks[0], remark, since):
            doubt |= is_key and not is_guess
        else:
            is_final = is_guess or stance is Stance.DECLARED or Role.CORRECTION in since
            doubt = (doubt or holds_key) and not is_final
            held, holds_key, since = remark, is_key and not is_guess, set()
    if holds_key:
        return _Verdict.YES
    return _Verdict.UNSURE if doubt or (used_key and not held) else _Verdict.NO


def _note_roles(since: set[Role], terms: Sequence[Term]) -> None:
    for term in terms:
        since.add(term.role)
        if term.role is Role.STOP:  # A reason ends with its sentence.
            since.discard(Role.REASON)


def _is_claim(remark: Remark, since: set[Role], holds_key: bool) -> bool:
    mention, stance = remark.mention, remark.stance
    if stance not in CLAIMS or mention.match is Match.NEAR:
        return False
    if mention.match is Match.KEY or stance is Stance.DECLARED or Role.CORRECTION in since:
        return True
    if mention.kind is Kind.OTHER_WORDS:
        return False
    return not mention.given or (holds_key and stance is Stance.RESULT)


def _stands(held: Remark, opens_turn: bool, later: Remark, since: set[Role]) -> bool:
    """Whether a later claim is only said in support of the held one."""
    if later.stance is Stance.DECLARED or not since.isdisjoint((Role.CORRECTION, Role.OR)):
        return False
    if held.stance is Stance.DECLARED:
        return True
    if held.mention.match is not Match.KEY or Role.CONCLUSION in since:
        return False
    is_headline = opens_turn and held.stance is Stance.OFFERED and held.clause.is_bare
    return Role.REASON in since or (is_headline and later.stance is Stance.RESULT)


def _may_be_reworded(reading: Reading, key: Key) -> bool:
    """Whether the turn may give the key in other words, in another order, or by its position."""
    if any(r.mention.match is Match.KEY for r in reading.remarks):
        return False
    words = {term.text for term in reading.terms}
    if key.question.choices:
        return not words.isdisjoint(POSITIONS)
    words |= {one.text + other.text for one, other in pairwise(reading.terms)}
    content = {term.text for term in reading.terms if term.role is Role.CONTENT}
    new = content.difference(key.question.words, PLACE_KINDS)
    return any(
        words.issuperset(phrase) or new == {phrase[-1]} or (content and _is_statement(phrase))
        for phrase in key.phrases
        if all(word.isalpha() and len(word) > 1 for word in phrase)
    )


def _is_statement(phrase: Phrase) -> bool:
    """Whether a key is more than a name, as "she was ill" and "in the forest" are."""
    has_grammar = any(ROLES.get(word) in (Role.SMALL, Role.CUE) for word in phrase)
    return len(phrase) >= _WORDS_OF_A_STATEMENT or (len(phrase) > 1 and has_grammar)
