"""Following a conversation: where the present problem began, and the tries at it (MOM-14 on)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Final, NamedTuple

from hornbook_kernel.answers import answer_reached
from hornbook_kernel.chat.parts import typed_text
from hornbook_kernel.concerns import read_concern
from hornbook_kernel.safety import own_words
from hornbook_kernel.teaching.moments.kinds import Kind
from hornbook_kernel.teaching.moments.messages import Message, read_message
from hornbook_kernel.teaching.moments.phrases import LONGEST_MESSAGE, Tag, Text, read_text
from hornbook_kernel.teaching.moments.task import Task, confirms, read_task
from hornbook_kernel.values import Value, as_map, as_text, trim
from hornbook_kernel.values.remembering import remembered

MOST_TURNS: Final = 100
MOST_CHARACTERS: Final = 16_000


class Exchange(NamedTuple):
    """A learner's message, with what the tutor had said since their last one."""

    tutor: str
    learner: str


@dataclass(frozen=True, slots=True)
class Standing:
    """Where the learner stands with the present problem."""

    kind: Kind
    """What the latest message does."""
    exchanges: tuple[Exchange, ...]
    """The exchanges since the problem was set or solved. The latest is last."""
    tried: tuple[bool, ...]
    """Whether each of those but the latest was a try."""
    is_right: bool
    """Whether the latest message gives the key."""
    was_right: bool
    """Whether an earlier one did."""
    is_checkable: bool
    """Whether code understood both the key and the latest message."""


def read_exchanges(history: Sequence[Value], message: str, stand_in: str = "") -> list[Exchange]:
    """Pair each of the learner's recent messages with the tutor's turn before it.

    `stand_in` is the message of a turn that the AI began. No learner wrote it, so it is skipped.
    """
    exchanges: list[Exchange] = []
    tutor = ""
    for role, text in _recent_turns(history):
        if role == "assistant":
            tutor = text
        elif text != stand_in:
            exchanges.append(Exchange(tutor, own_words(text)))
    return [*exchanges, Exchange(tutor, own_words(trim(message)))]


def _recent_turns(history: Sequence[Value]) -> list[tuple[str, str]]:
    """The role and text of the latest turns, within bounds that keep the work small (MOM-14)."""
    turns: list[tuple[str, str]] = []
    room = MOST_CHARACTERS
    for turn in map(as_map, reversed(history[-MOST_TURNS:])):
        role, text = as_text(turn.get("role")), trim(typed_text(turn.get("content"), " "))
        if room > 0 and text and role in ("user", "assistant"):
            turns.append((role, text))
            room -= len(text) if role == "user" else min(len(text), LONGEST_MESSAGE)
    return turns[::-1]


class _TutorTurn(NamedTuple):
    """What a tutor's turn says of where a problem begins."""

    language: str
    says_anything: bool
    poses_question: bool
    doubts: bool
    moves_on: bool


def standing(
    exchanges: Sequence[Exchange], question: str, keys: Sequence[str], locale: str = ""
) -> Standing:
    """Find where the learner stands. `keys` is the key, if any, and then other right answers."""
    tutors = [_read_tutor(exchange.tutor, question) for exchange in exchanges]
    start = _start_of_problem(exchanges, tutors, has_key=bool(keys))
    set_by = "" if _read_problem(question).clauses else exchanges[start].tutor
    lesson = (question, tuple(keys), set_by)
    tried: list[bool] = []
    was_right = False
    for tutor, said in exchanges[start:-1]:
        gave_key, is_try = _read_earlier(said, tutor, *lesson, locale)
        if gave_key:
            tried, was_right = [], True
        else:
            tried.append(is_try)
    tutor, said = exchanges[-1]
    verdicts = [answer_reached(each, question, [said], locale) for each in keys]
    is_right = any(verdict.now for verdict in verdicts)
    return Standing(
        kind=Kind.ATTEMPT if is_right else _read_learner(said, tutor, *lesson).kind,
        exchanges=tuple(exchanges[-1 - len(tried) :]),
        tried=tuple(tried),
        is_right=is_right,
        was_right=was_right,
        is_checkable=bool(verdicts) and all(verdict.checkable for verdict in verdicts),
    )


@lru_cache(maxsize=256)
def _read_problem(question: str) -> Text:
    return read_text(question)


@remembered
def _read_tutor(said: str, question: str) -> _TutorTurn:
    problem = _read_problem(question)
    tutor, wanted = _tutors_text(said[:LONGEST_MESSAGE], problem.language), _spelled(problem)
    return _TutorTurn(
        language=tutor.language,
        says_anything=bool(tutor.clauses),
        poses_question=bool(wanted) and wanted in _spelled(tutor),
        doubts=Tag.DOUBT in tutor.tags,
        moves_on=Tag.NEXT in tutor.tags or confirms(tutor),
    )


@remembered
def _read_earlier(
    said: str, tutor: str, question: str, keys: tuple[str, ...], set_by: str, locale: str
) -> tuple[bool, bool]:
    """Whether an earlier message gave the key, and whether it was a try."""
    if any(answer_reached(each, question, [said], locale).now for each in keys):
        return True, False
    is_try = _read_learner(said, tutor, question, keys, set_by).is_try
    return False, is_try and read_concern(said).level != "clear"


@remembered
def _read_learner(
    said: str, tutor: str, question: str, keys: tuple[str, ...], set_by: str
) -> Message:
    return read_message(said, _task(tutor, question, keys[0] if keys else "", set_by))


@lru_cache(maxsize=16)
def _task(tutor: str, question: str, key: str, set_by: str) -> Task:
    problem = _read_problem(question)
    # With no question given, the problem is what the tutor set at the start.
    setting = problem if problem.clauses else _set_by(read_text(set_by, problem.language))
    return read_task(setting, key, _tutors_text(tutor[:LONGEST_MESSAGE], problem.language))


_tutors_text: Final = lru_cache(maxsize=16)(read_text)
"""A tutor's turn is read for where a problem begins, and at once again for what it asks."""


def _set_by(tutor: Text) -> Text:
    nothing = read_text("", tutor.language)
    return tutor if read_task(nothing, "", tutor).is_open else nothing


def _start_of_problem(
    exchanges: Sequence[Exchange], tutors: Sequence[_TutorTurn], has_key: bool
) -> int:
    """The index of the first exchange about the present problem (MOM-15)."""
    first_posed = next((at for at, tutor in enumerate(tutors) if tutor.poses_question), None)
    for at in range(len(exchanges) - 1, 0, -1):
        tutor = tutors[at]
        if not has_key and _brings_a_problem(exchanges[at].learner, tutor.language):
            return at
        if exchanges[at].tutor == exchanges[at - 1].tutor or tutor.doubts:
            continue
        if at == first_posed and (tutors[0].says_anything or tutor.moves_on):
            return at
        # With a key, only the key ends the problem: praise may be for one step of it.
        if not has_key and tutor.moves_on:
            return at
    return 0


@remembered
def _brings_a_problem(said: str, language: str) -> bool:
    """Whether the learner sets a new problem, as in `next one: what is 9 x 6`."""
    return {Tag.NEXT, Tag.NUMBER} <= read_text(said, language).tags


def _spelled(text: Text) -> str:
    return "".join(f" {word.text} " for word in text.words).replace("  ", " ")
