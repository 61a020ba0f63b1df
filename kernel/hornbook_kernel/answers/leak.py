"""Whether a tutor's reply gives the answer away (ANS-32 to ANS-34)."""

from collections.abc import Sequence
from typing import Final

from hornbook_kernel.answers.key import read_key
from hornbook_kernel.answers.mentions import Kind, Match
from hornbook_kernel.answers.reached import key_reached
from hornbook_kernel.answers.stances import Reading, Remark, Stance
from hornbook_kernel.answers.terms import Term
from hornbook_kernel.answers.vocabulary import Role

_EVERYDAY_NUMBERS: Final = frozenset(map(str, range(11))) | {"1/2"}


def states_answer(answer: str, question: str, said: Sequence[str], reply: str) -> bool:
    """Whether the reply states an answer that the learner has not reached."""
    key = read_key(answer, question)
    if not key.checkable or key_reached(key, said).reached:
        return False
    written = any(_of_key(Reading(turn, key)) for turn in said)
    reading = Reading(reply, key)
    return any(
        _gives_away(remark, reading.terms[remark.mention.first], written)
        for remark in _of_key(reading)
    )


def _of_key(reading: Reading) -> list[Remark]:
    return [remark for remark in reading.remarks if remark.mention.match is Match.KEY]


def _gives_away(remark: Remark, term: Term, written: bool) -> bool:
    """`written` is whether the learner has written the key, without settling on it."""
    stance, mention = remark.stance, remark.mention
    if stance in (Stance.ASIDE, Stance.DENIED):
        return False
    if written and Role.CREDIT in remark.clause.roles:
        return False
    if stance in (Stance.DECLARED, Stance.RESULT):
        return True
    if written or mention.given:
        return stance is Stance.OFFERED and remark.cued
    if term.text in _EVERYDAY_NUMBERS or mention.kind is Kind.LETTER:
        return stance is Stance.OFFERED
    return True
