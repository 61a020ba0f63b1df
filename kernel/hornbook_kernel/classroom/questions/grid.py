"""How a class stands on each question, and who needs help (QUES-32 to QUES-35).

These are for a teacher during a lesson. The research measures are in `evidence`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple

from hornbook_kernel.classroom.questions.items import Item
from hornbook_kernel.classroom.questions.progress import ANSWERED, Progress
from hornbook_kernel.classroom.questions.quiz import Quiz
from hornbook_kernel.classroom.questions.revising import as_asked
from hornbook_kernel.values import Map, as_map, as_text, parse_time

RECENT_MINUTES: Final = 15

_WRONG_TO_BE_STUCK: Final = 3
_MOST_COMMON: Final = 5

QuestionKey = tuple[str, str]
"""A panel's id and an item's."""
State = Literal["not_started", "started", "answered", "right", "wrong", "stuck"]


class Standing(NamedTuple):
    """How one learner stands on one question."""

    state: State
    tries: int
    hints: int
    wrong: list[Map]
    """The events of their wrong answers."""


class Need(NamedTuple):
    """Why a learner needs help."""

    reason: Literal["struggling_in_chat", "stuck", "wrong_in_a_row"]
    question: QuestionKey | None
    wrong_in_a_row: int
    at: int
    """When they last answered, opened a hint or wrote to the AI."""
    is_now: bool


class LearnerRow(NamedTuple):
    standings: dict[QuestionKey, Standing]
    need: Need | None


@dataclass(slots=True)
class WrongAnswer:
    response: str
    diagnosis: Map
    """A misconception heard, or empty."""
    learners: list[str] = field(default_factory=list)


def learner_row(quizzes: Sequence[Quiz], events: Sequence[Map], turn: Map, now: int) -> LearnerRow:
    """Work out one learner's standings and need.

    `events` are their answers and hints, oldest first, and `turn` is their latest turn.
    """
    standings: dict[QuestionKey, Standing] = {}
    for quiz in quizzes:
        progress = quiz.progress(events)
        for item in quiz.items:
            standings[quiz.panel, item.id] = _standing(quiz, item, progress[item.id])
    counted = [each for each in events if _key(each) in standings and not each.get("replaced")]
    return LearnerRow(standings, _need(standings, counted, turn, now))


def common_wrong_answers(item: Item, standings: Mapping[str, Standing]) -> list[WrongAnswer]:
    """Give an item's wrong answers, the most common first. `standings` are keyed by learner."""
    found: dict[str, WrongAnswer] = {}
    for learner, standing in standings.items():
        for event in standing.wrong:
            said = as_text(as_asked(event, item)["response"])
            spelling = "".join(said.split())
            answer = found.setdefault(
                spelling if item.case else spelling.lower(),
                WrongAnswer(said, as_map(event.get("misconception"))),
            )
            if answer.learners[-1:] != [learner]:
                answer.learners.append(learner)
    return sorted(found.values(), key=lambda answer: -len(answer.learners))[:_MOST_COMMON]


def _standing(quiz: Quiz, item: Item, own: Progress) -> Standing:
    wrong = [each for each in own.answers if as_map(each.get("data")).get("correct") is False]
    state: State = "right" if own.correct else "answered"
    if not own.tries:
        state = "started" if own.hints else "not_started"
    elif own.correct is False:
        has_no_help_left = own.tries >= quiz.tries > 0 or own.hints >= len(item.hints) > 0
        state = "stuck" if len(wrong) + has_no_help_left >= _WRONG_TO_BE_STUCK else "wrong"
    return Standing(state, own.tries, own.hints, wrong)


def _need(
    standings: Mapping[QuestionKey, Standing], events: Sequence[Map], turn: Map, now: int
) -> Need | None:
    last = events[-1] if events else {}
    worked_at, wrote_at = parse_time(last.get("at")) or 0, parse_time(turn.get("started_at")) or 0
    at, in_a_row = max(worked_at, wrote_at), _wrong_in_a_row(standings, events)
    is_now = now - at <= RECENT_MINUTES * 60_000
    if last and standings[_key(last)].state == "stuck":
        return Need("stuck", _key(last), in_a_row, at, is_now)
    if in_a_row >= _WRONG_TO_BE_STUCK:
        return Need("wrong_in_a_row", _key(last), in_a_row, at, is_now)
    opened = standings.get(question := _key(as_map(turn.get("opened"))))
    has_moved_on = opened.state == "right" if opened else worked_at > wrote_at
    if turn.get("flag") == "struggling" and not has_moved_on:
        return Need("struggling_in_chat", question if opened else None, in_a_row, at, is_now)
    return None


def _wrong_in_a_row(standings: Mapping[QuestionKey, Standing], events: Sequence[Map]) -> int:
    count = 0
    for event in reversed(events):
        if event.get("type") == ANSWERED:
            if standings[_key(event)].state == "right":
                break
            count += as_map(event.get("data")).get("correct") is False
    return count


def _key(event: Map) -> QuestionKey:
    return as_text(event.get("panel")), as_text(event.get("item"))
