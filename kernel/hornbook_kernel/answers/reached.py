"""Whether a learner has reached the answer (ANS-31)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.answers.attempts import settle_turn
from hornbook_kernel.answers.key import Key, read_key

_TURNS: Final = 6


@dataclass(frozen=True, slots=True)
class Reached:
    """`now` is about the latest turn. When not `checkable`, a miss means nothing."""

    reached: bool
    now: bool
    checkable: bool


def answer_reached(answer: str, question: str, said: Sequence[str], locale: str = "") -> Reached:
    """`said` is the learner's turns, oldest first."""
    return key_reached(read_key(answer, question, locale), said)


def key_reached(key: Key, said: Sequence[str]) -> Reached:
    if not key.checkable:
        return Reached(reached=False, now=False, checkable=False)
    verdicts = [settle_turn(turn, key).verdict for turn in said[-_TURNS:]]
    reached = "right" in verdicts
    return Reached(
        reached=reached,
        now=verdicts[-1:] == ["right"],
        checkable=reached or not ("unsure" in verdicts or "unfinished" in verdicts),
    )
