"""What one message does about the answer: the claim that it settles on (ANS-29)."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Final, Literal, NamedTuple

from hornbook_kernel.answers.doubts import may_be_guesses, may_be_misunderstood
from hornbook_kernel.answers.guesses import with_guesses
from hornbook_kernel.answers.key import Key, read_key
from hornbook_kernel.answers.mentions import Kind, Match
from hornbook_kernel.answers.quantities import PERCENT
from hornbook_kernel.answers.roles import Role
from hornbook_kernel.answers.stances import CLAIMS, Reading, Remark, Stance
from hornbook_kernel.answers.terms import Term
from hornbook_kernel.answers.tokens import LONGEST_TEXT
from hornbook_kernel.answers.unread import has_unread_part
from hornbook_kernel.values import trim

Verdict = Literal["right", "wrong", "guesses", "none", "unsure"]
"""`wrong` is a sure miss, and `none` means that nothing was offered."""

_LONGEST_SHORT: Final = 1000


class Settled(NamedTuple):
    verdict: Verdict
    reading: Reading
    claim: Remark | None


def judge_turn(answer: str, question: str, turn: str, locale: str) -> Verdict:
    """Judge what one message does about the answer."""
    key = read_key(answer, question, locale)
    return settle_turn(turn, key).verdict if key.checkable else "unsure"


def may_be_the_measure(response: str, key: Key) -> bool:
    """Whether the key is a time or has a unit, and the response may be it (QUES-14)."""
    is_measure = key.is_a_time or any(a.unit and a.unit != PERCENT for a in key.amounts)
    return is_measure and settle_turn(response, key).verdict == "unsure"


def read_turn(turn: str, key: Key) -> Reading:
    """Read a learner's or a tutor's turn. Of a very long one, only the end is read."""
    text = trim(turn)[-LONGEST_TEXT:]
    return (_read_short if len(text) <= _LONGEST_SHORT else _read_long)(text, key)


_read_short: Final = lru_cache(maxsize=64)(Reading)
"""Several checks read each turn of a conversation, in every round of a review."""
_read_long: Final = lru_cache(maxsize=4)(Reading)
"""Few of these are kept, since each may take a megabyte."""


def settle_turn(turn: str, key: Key) -> Settled:
    reading = read_turn(turn, key)
    verdict, claim = _settle(reading)
    if (
        verdict in ("wrong", "guesses", "none")
        and (
            len(trim(turn)) > LONGEST_TEXT
            or may_be_misunderstood(reading, offers=verdict != "none")
            or has_unread_part(reading, claim)
        )
    ) or (verdict == "right" and len(reading.remarks) > 1 and may_be_guesses(reading)):
        verdict = "unsure"
    return Settled(verdict, reading, claim)


def _settle(reading: Reading) -> tuple[Verdict, Remark | None]:
    """Follow a turn from claim to claim, to the one that it settles on (ANS-29)."""
    held: Remark | None = None
    holds_key = holds_guess = doubt = used_key = False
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
            if mention.match is Match.UNREAD and stance is Stance.DECLARED:
                held, holds_key = None, False
        elif held and _stands(held, held is reading.remarks[0], remark, since):
            doubt |= is_key and not is_guess
        else:
            is_final = is_guess or stance is Stance.DECLARED or Role.CORRECTION in since
            doubt = (doubt or holds_key) and not is_final
            held, holds_guess, since = remark, is_guess, set()
            holds_key = is_key and not is_guess
    if holds_key:
        return "right", held
    if doubt or (used_key and not held):
        return "unsure", None
    if held is None or holds_guess:
        return "guesses" if held else "none", None
    return "wrong", held


def _note_roles(since: set[Role], terms: Sequence[Term]) -> None:
    for term in terms:
        since.add(term.role)
        if term.role is Role.STOP:  # A reason ends with its sentence.
            since.discard(Role.REASON)


def _is_claim(remark: Remark, since: set[Role], holds_key: bool) -> bool:
    mention, stance = remark.mention, remark.stance
    if stance not in CLAIMS or mention.match in (Match.NEAR, Match.UNREAD):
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
