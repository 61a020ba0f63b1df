"""Following a conversation: where the present problem began, and the tries at it (MOM-14 on)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

from hornbook_kernel.answers import answer_reached
from hornbook_kernel.chat.parts import typed_text
from hornbook_kernel.concerns import read_concern
from hornbook_kernel.safety import own_words
from hornbook_kernel.teaching.moments.kinds import Kind
from hornbook_kernel.teaching.moments.messages import read_message
from hornbook_kernel.teaching.moments.phrases import LONGEST_MESSAGE, Tag, Text, read_text
from hornbook_kernel.teaching.moments.task import confirms, read_task
from hornbook_kernel.values import Value, as_map, as_text, trim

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
    """`stand_in` is the message of a turn that the AI began, which no learner wrote."""
    exchanges: list[Exchange] = []
    tutor = ""
    for role, text in _recent_turns(history):
        if role == "assistant":
            tutor = text
        elif text != stand_in:
            exchanges.append(Exchange(tutor, own_words(text)))
    return [*exchanges, Exchange(tutor, own_words(trim(message)))]


def _recent_turns(history: Sequence[Value]) -> list[tuple[str, str]]:
    """The role and text of each, within bounds that keep the work for one turn small."""
    turns: list[tuple[str, str]] = []
    room = MOST_CHARACTERS
    for turn in map(as_map, reversed(history[-MOST_TURNS:])):
        role, text = as_text(turn.get("role")), trim(typed_text(turn.get("content"), " "))
        if room > 0 and text and role in ("user", "assistant"):
            turns.append((role, text))
            room -= len(text) if role == "user" else min(len(text), LONGEST_MESSAGE)
    return turns[::-1]


def standing(
    exchanges: Sequence[Exchange], question: str, keys: Sequence[str], locale: str = ""
) -> Standing:
    """`keys` is the key, if there is one, and then any other right answers."""
    problem, key = read_text(question), keys[0] if keys else ""
    tutors = [read_text(exchange.tutor, problem.language) for exchange in exchanges]
    start = _start_of_problem(exchanges, tutors, problem, has_key=bool(keys))
    # With no question given, the problem is what the tutor set at the start.
    setting = problem if problem.clauses else _set_by(tutors[start])
    tried: list[bool] = []
    was_right = False
    for (_, said), tutor in zip(exchanges[start:-1], tutors[start:-1], strict=True):
        if any(answer_reached(each, question, [said], locale).now for each in keys):
            tried, was_right = [], True
        else:
            is_try = read_message(said, read_task(setting, key, tutor)).is_try
            tried.append(is_try and read_concern(said).level != "clear")
    said = exchanges[-1].learner
    verdicts = [answer_reached(each, question, [said], locale) for each in keys]
    is_right = any(verdict.now for verdict in verdicts)
    kind = read_message(said, read_task(setting, key, tutors[-1])).kind
    return Standing(
        kind=Kind.ATTEMPT if is_right else kind,
        exchanges=tuple(exchanges[-1 - len(tried) :]),
        tried=tuple(tried),
        is_right=is_right,
        was_right=was_right,
        is_checkable=bool(verdicts) and all(verdict.checkable for verdict in verdicts),
    )


def _set_by(tutor: Text) -> Text:
    nothing = read_text("", tutor.language)
    return tutor if read_task(nothing, "", tutor).is_open else nothing


def _start_of_problem(
    exchanges: Sequence[Exchange], tutors: Sequence[Text], problem: Text, has_key: bool
) -> int:
    """The index of the first exchange about the present problem (MOM-15)."""
    wanted = _spelled(problem)
    first_posed = next(
        (at for at, tutor in enumerate(tutors) if wanted and wanted in _spelled(tutor)), None
    )
    for at in range(len(exchanges) - 1, 0, -1):
        tutor = tutors[at]
        if not has_key and _brings_a_problem(read_text(exchanges[at].learner, tutor.language)):
            return at
        if exchanges[at].tutor == exchanges[at - 1].tutor or Tag.DOUBT in tutor.tags:
            continue
        if at == first_posed and (tutors[0].clauses or confirms(tutor) or Tag.NEXT in tutor.tags):
            return at
        # With a key, only the key ends the problem: praise may be for one step of it.
        if not has_key and (Tag.NEXT in tutor.tags or confirms(tutor)):
            return at
    return 0


def _brings_a_problem(learner: Text) -> bool:
    """As in `next one: what is 9 x 6`. Asking to skip the problem does not start another."""
    return {Tag.NEXT, Tag.NUMBER} <= learner.tags


def _spelled(text: Text) -> str:
    return "".join(f" {word.text} " for word in text.words).replace("  ", " ")
