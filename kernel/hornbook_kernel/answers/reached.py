"""Whether a learner has reached the answer (ANS-31)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.answers import maths
from hornbook_kernel.answers.attempts import Verdict, settle_turn
from hornbook_kernel.answers.key import Key, read_key
from hornbook_kernel.answers.terms import read_terms
from hornbook_kernel.answers.tokens import has_words
from hornbook_kernel.values.remembering import remembered

_TURNS: Final = 6
_LONGEST_AMOUNT: Final = 40
_SURELY_ONE_PIECE: Final = ("expression", "inequality", "interval", "pair")


@dataclass(frozen=True, slots=True)
class Reached:
    """Whether any recent turn has `reached` the answer, and whether the latest has it `now`.

    When the result is not `checkable`, a miss means nothing.
    """

    reached: bool
    now: bool
    checkable: bool


def answer_reached(answer: str, question: str, said: Sequence[str], locale: str = "") -> Reached:
    """Judge whether a learner has the answer. `said` is their turns, oldest first."""
    return key_reached(read_key(answer, question, locale), said)


def key_reached(key: Key, said: Sequence[str]) -> Reached:
    if not key.checkable:
        return Reached(reached=False, now=False, checkable=False)
    verdicts = [_verdict(turn, key) for turn in said[-_TURNS:]]
    reached = "right" in verdicts
    return Reached(
        reached=reached,
        now=verdicts[-1:] == ["right"],
        checkable=reached or "unsure" not in verdicts,
    )


@remembered
def _verdict(turn: str, key: Key) -> Verdict:
    if key.lacks_digits(turn):
        return settle_turn(turn, key).verdict
    if key.maths and (verdict := _of_mathematics_alone(turn, key)):
        return verdict
    return "right" if _is_just_the_amount(turn, key) else settle_turn(turn, key).verdict


def _of_mathematics_alone(turn: str, key: Key) -> Verdict | None:
    """Judge a turn that is one piece of mathematics, without reading it as a sentence."""
    question = key.question
    if not (whole := maths.parse(turn, question.locale)):
        return None
    found = {maths.compare(form, whole, question.text).verdict for form in key.maths}
    if maths.Verdict.SAME in found:
        return "right"
    is_like_key = whole.kind in _SURELY_ONE_PIECE and whole.kind == key.maths[0].kind
    is_whole_miss = found == {maths.Verdict.DIFFERENT} and not key.amounts and not key.phrases
    return "wrong" if is_like_key and is_whole_miss and not has_words(turn) else None


def _is_just_the_amount(turn: str, key: Key) -> bool:
    if key.maths or not key.amounts or len(turn) > _LONGEST_AMOUNT:
        return False
    if has_words(turn) or "|" in turn:
        return False
    terms = read_terms(turn, key.question.locale)
    is_alone = [term.text for term in terms[:-1]] in ([], [key.subject, "="])
    return is_alone and any(term.quantity in key.amounts for term in terms[-1:])
