"""A conversation: the one versioned JSON value that a turn takes and gives back.

A host only stores it. It holds what a learner wrote, and never the context or a key.
"""

from dataclasses import dataclass, field
from typing import Final

from hornbook_kernel.step_protocol.pictures import Pictures
from hornbook_kernel.values import Fields, Map, Value

_FORMAT: Final = "hornbook.conversation"
_VERSION: Final = 1
_NO_PICTURES: Final = Pictures()


@dataclass(frozen=True)
class Resume:
    """The Ask step that is waiting for the next message."""

    node: str
    question: str


@dataclass(frozen=True)
class Summary:
    """What stands for the first `through` messages once the history is too long to send."""

    text: str
    through: int


@dataclass(frozen=True)
class CurrentProblem:
    """The question that the learner was last on, and how many messages are about it (BRIEF-17)."""

    id: str
    """A digest of the question."""
    messages: int
    """Counted back from the end, so that it holds when old messages are removed."""


@dataclass(frozen=True, slots=True)
class Conversation:
    history: list[Value] = field(default_factory=list)
    """Every message so far, oldest first."""
    state: Map = field(default_factory=dict)
    """The variables that State steps have saved."""
    resume: Resume | None = None
    summary: Summary | None = None
    pictures: Pictures = _NO_PICTURES
    """What Image steps remember."""
    problem: CurrentProblem | None = None
    thinking_models: tuple[str, ...] = ()
    """The models that have closed thinking which their prompt opened (RUN-37)."""

    @classmethod
    def from_json(cls, stored: Fields) -> "Conversation":
        stored.expect_format(_FORMAT, _VERSION)
        resume, summary = stored.inner("resume"), stored.inner("summary")
        problem = stored.inner("problem")
        return cls(
            history=read_history(stored),
            state=stored.map("state", {}),
            resume=Resume(resume.text("node"), resume.text("question")) if resume.entries else None,
            summary=Summary(summary.text("text"), summary.whole("through"))
            if summary.entries
            else None,
            pictures=Pictures.from_json(stored.inner("pictures")),
            problem=CurrentProblem(problem.text("id"), problem.whole("messages"))
            if problem.entries
            else None,
            thinking_models=tuple(stored.texts("thinking_models")),
        )

    def to_json(self) -> Map:
        return {
            "format": _FORMAT,
            "version": _VERSION,
            "history": self.history,
            "state": self.state,
            "resume": {**vars(self.resume)} if self.resume else None,
            "summary": {**vars(self.summary)} if self.summary else None,
            "pictures": self.pictures.to_json(),
            **({"problem": {**vars(self.problem)}} if self.problem else {}),
            **({"thinking_models": [*self.thinking_models]} if self.thinking_models else {}),
        }


def read_history(fields: Fields) -> list[Value]:
    """Read and check the `{role, content}` messages. Other keys are kept and sent on."""
    history = fields.items("history")
    # `Fields` names the place of a fault, and is made only when there may be one.
    for message in () if all(map(_is_plain_message, history)) else fields.each("history"):
        message.text("role")
        if not isinstance(message.value("content"), str | list | None):
            raise message.fault("content", "must be text or a list of content parts")
    return history


def _is_plain_message(said: Value) -> bool:
    return type(said) is dict and type(said.get("role")) is type(said.get("content")) is str
