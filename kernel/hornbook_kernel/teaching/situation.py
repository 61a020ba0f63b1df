"""What a host knows about one turn, from which its brief is made (BRIEF-1)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple, Self

from hornbook_kernel.chat.parts import typed_text
from hornbook_kernel.concerns import Concern
from hornbook_kernel.values import Fields, Map, Value, is_number, to_text, trim
from hornbook_kernel.values.bounds import filled, line, text

SITUATION_FIELDS: Final = (
    *("message", "history", "question", "answer"),
    *("locale", "tries", "reached", "extra"),
)

MOST_EXTRA: Final = 40


class FirstWord(NamedTuple):
    """Why the AI writes before the learner does, and what it is to do."""

    kind: str
    move: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Situation:
    message: str = ""
    history: Sequence[Value] = ()
    """Earlier chat messages, oldest first."""
    question: str = ""
    answer: str = ""
    """The key."""
    accepts: Sequence[str] = ()
    """Other answers that are as right as the key."""
    tries: int | None = None
    """The host's count of earlier tries, in place of the one that the words give."""
    tries_elsewhere: int = 0
    """Tries that the conversation does not show, such as those in an answer box."""
    reached: bool | None = None
    """The host's verdict on this turn, in place of the one that the words give."""
    solved: bool = False
    """Whether the host knows that the problem was solved before this turn."""
    is_explained: bool = False
    """Whether the learner's page shows the answer, whether or not they found it."""
    extra: Sequence[Map] = ()
    """The host's own misconceptions, each `{id, description, from, source?}`."""
    notes: str = ""
    """More from the teacher that holds for the whole step, such as the AI's part in it."""
    locale: str = ""
    """Settles how numbers are read, as `de-DE` does for 1.250."""
    first: FirstWord | None = None
    concern: Concern | None = None
    """What the host has already read in the message, perhaps with a school's own phrases."""

    @classmethod
    def from_json(cls, fields: Fields) -> Self:
        message, key = fields.value("message"), fields.value("answer")
        parts = isinstance(message, list)
        return cls(
            message=typed_text(message, " ") if parts else fields.text("message"),
            history=[turn.entries for turn in fields.each("history")],
            question=trim(fields.text("question", "")),
            answer=to_text(key) if is_number(key) else trim(fields.text("answer", "")),
            tries=None if fields.value("tries") is None else fields.whole("tries"),
            reached=None if fields.value("reached") is None else fields.flag("reached"),
            locale=fields.text("locale", ""),
            extra=[_misconception(item) for item in fields.each("extra")[:MOST_EXTRA]],
        )


def _misconception(fields: Fields) -> Map:
    return {
        "id": line(fields.text("id"), 120),
        "description": text(fields.text("description"), 600),
        "from": line(fields.text("from", ""), 60) or "host",
        **filled({"source": fields.value("source")}),
    }
