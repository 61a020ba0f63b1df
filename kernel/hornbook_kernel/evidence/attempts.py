"""A learner's graded answers in the order they were made, and what they show of each skill."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import itemgetter
from typing import Final, NamedTuple

from hornbook_kernel.evidence.records import Learner, number
from hornbook_kernel.values import Value, as_map, as_text, parse_time, to_list

MASTERY_STREAK: Final = 3
WHEEL_SPINNING_ATTEMPTS: Final = 10

_UNNAMED_SKILL: Final = "questions"


class Attempt(NamedTuple):
    skill: str
    correct: bool
    time: int | None
    at: str | None
    """The time as the record wrote it."""


@dataclass(frozen=True, slots=True)
class Skill:
    name: str
    attempts: list[Attempt]
    mastered_at_attempt: int | None
    """Counting from 1, the attempt that completed the first streak."""

    @property
    def correct(self) -> int:
        return sum(attempt.correct for attempt in self.attempts)

    @property
    def mastered(self) -> bool:
        return self.mastered_at_attempt is not None

    @property
    def wheel_spinning(self) -> bool:
        return not self.mastered and len(self.attempts) >= WHEEL_SPINNING_ATTEMPTS

    @property
    def after_mastery(self) -> list[Attempt]:
        return self.attempts[self.mastered_at_attempt :] if self.mastered else []


class Attempts:
    """One learner's attempts, gathered from any number of their records."""

    __slots__ = ("_placed",)

    def __init__(self) -> None:
        self._placed: list[tuple[float, float, Attempt]] = []

    def add(self, record: Learner) -> None:
        for skill, correct, at, seq in _graded(record):
            # The numbers 1 and 0 pass too.
            if skill and correct in (True, False):
                time = parse_time(at)
                attempt = Attempt(skill, bool(correct), time, as_text(at) or None)
                self._placed.append((math.inf if time is None else time, seq, attempt))

    def in_order(self) -> list[Attempt]:
        """Give the attempts by time, with untimed ones last (MEAS-21)."""
        return [attempt for _, _, attempt in sorted(self._placed, key=itemgetter(0, 1))]


def attempts(learner: Learner) -> list[Attempt]:
    """List the attempts in one record, in the order of `Attempts.in_order`."""
    gathered = Attempts()
    gathered.add(learner)
    return gathered.in_order()


def skills(ordered: Iterable[Attempt]) -> list[Skill]:
    """Group attempts by skill, in the order of each skill's first attempt."""
    by_skill: dict[str, list[Attempt]] = {}
    for attempt in ordered:
        by_skill.setdefault(attempt.skill, []).append(attempt)
    return [Skill(name, own, _mastered_at_attempt(own)) for name, own in by_skill.items()]


def _graded(learner: Learner) -> Iterator[tuple[str, Value, Value, float]]:
    """Skill, mark, time and rank among ties, of whatever may be an attempt."""
    for event in learner.events:
        if event.get("type") == "questions.answer":
            data = as_map(event.get("data"))
            skill = as_text(data.get("skill")) or as_text(data.get("set")) or _UNNAMED_SKILL
            yield skill, data.get("correct"), event.get("at"), number(event.get("seq")) or 0
    for turn in learner.turns:
        if "assessment" in turn:
            for mark in map(as_map, to_list(turn["assessment"])):
                skill = as_text(mark.get("skill"))
                yield skill, mark.get("correct"), turn.get("started_at"), math.inf


def _mastered_at_attempt(own: list[Attempt]) -> int | None:
    streak = 0
    for count, attempt in enumerate(own, 1):
        streak = streak + 1 if attempt.correct else 0
        if streak == MASTERY_STREAK:
            return count
    return None
