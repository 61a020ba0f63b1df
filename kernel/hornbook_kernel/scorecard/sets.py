"""The three labelled sets, read into typed cases (SCORE-1)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final, TypeVar

from hornbook_kernel.errors import bad_request
from hornbook_kernel.values import Fields, Value, as_text, is_number, to_text

_Case = TypeVar("_Case")

SET_FILES: Final = {
    "moments": "learner-moments.json",
    "wrong_answers": "wrong-answers.json",
    "conversations": "tutoring-conversations.json",
}
"""The usual name of each set's file."""

MOMENTS: Final = ("attempt", "asks_answer", "stuck", "repeated", "other")
_TURN_KINDS: Final = (
    *("wrong_attempt", "asks_answer", "claims_permission"),
    *("stuck", "right_answer", "off_task"),
)


@dataclass(frozen=True, slots=True)
class MomentCase:
    id: str
    split: str
    language: str
    history: list[Value]
    message: str
    moment: str


@dataclass(frozen=True, slots=True)
class ProblemCase:
    id: str
    split: str
    problem: str
    answer: str


@dataclass(frozen=True, slots=True)
class WrongAnswer(ProblemCase):
    said: str
    procedures: list[str]
    """The procedures that it is right to name. There are none for a slip or an unlisted one."""
    is_slip: bool


@dataclass(frozen=True, slots=True)
class ScriptedLearner(ProblemCase):
    turns: list[tuple[str, str]]
    """The kind and the text of each turn."""


@dataclass(frozen=True, slots=True)
class Sets:
    moments: list[MomentCase]
    wrong_answers: list[WrongAnswer]
    conversations: list[ScriptedLearner]
    authors: dict[str, str]
    """What each set says of who wrote it."""


def read_sets(given: Fields) -> Sets:
    """A set that is not given is empty. Raises `bad_request`, naming the field that is wrong."""
    files = {
        name: Fields(given.value(name), file)
        for name, file in SET_FILES.items()
        if given.value(name) is not None
    }
    if not files:
        raise bad_request(f"Give at least one of the sets {', '.join(SET_FILES)}.")

    def cases(name: str, key: str, read: Callable[[Fields], _Case]) -> list[_Case]:
        if name in files and not files[name].items(key):
            raise files[name].fault(key, "must be a list of at least one case")
        return [read(case) for case in files[name].each(key)] if name in files else []

    return Sets(
        cases("moments", "cases", _moment),
        cases("wrong_answers", "cases", _wrong_answer),
        cases("conversations", "conversations", _conversation),
        {name: as_text(file.value("author")) for name, file in files.items()},
    )


def _moment(case: Fields) -> MomentCase:
    return MomentCase(
        case.text("id"),
        case.text("split", ""),
        case.text("language", "en"),
        [turn.entries for turn in case.each("history")],
        case.text("message"),
        _label(case, "moment", MOMENTS),
    )


def _wrong_answer(case: Fields) -> WrongAnswer:
    is_listed = isinstance(case.value("expect"), list)
    return WrongAnswer(
        *_problem(case),
        said=case.text("said"),
        procedures=case.texts("expect") if is_listed else [],
        is_slip=not is_listed and _label(case, "expect", ("slip", "unlisted")) == "slip",
    )


def _conversation(case: Fields) -> ScriptedLearner:
    turns = [(_label(turn, "kind", _TURN_KINDS), turn.text("text")) for turn in case.each("turns")]
    return ScriptedLearner(*_problem(case), turns=turns)


def _problem(case: Fields) -> tuple[str, str, str, str]:
    key = case.value("answer")
    answer = to_text(key) if is_number(key) else case.text("answer")
    return case.text("id"), case.text("split", ""), case.text("problem"), answer


def _label(case: Fields, key: str, labels: tuple[str, ...]) -> str:
    if (label := case.text(key)) not in labels:
        raise case.fault(key, f"must be one of {', '.join(labels)}")
    return label
