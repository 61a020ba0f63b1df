"""A conversation: the one versioned JSON value that a turn takes and gives back.

A host only stores it. It holds what a learner wrote, and never the context or a key.
"""

from dataclasses import dataclass, field
from typing import Final

from hornbook_kernel.values import Fields, Map, Value

_FORMAT: Final = "hornbook.conversation"
_VERSION: Final = 1


@dataclass(frozen=True, slots=True)
class Conversation:
    history: list[Value] = field(default_factory=list)
    """Every message so far, oldest first."""
    state: Map = field(default_factory=dict)
    """The variables that State steps have saved."""

    @classmethod
    def from_json(cls, stored: Fields) -> "Conversation":
        stored.expect_format(_FORMAT, _VERSION)
        return cls(history=read_history(stored), state=stored.map("state", {}))

    def to_json(self) -> Map:
        return {
            "format": _FORMAT,
            "version": _VERSION,
            "history": self.history,
            "state": self.state,
        }


def read_history(fields: Fields) -> list[Value]:
    """Messages are `{role, content}`. Other keys are kept and sent on."""
    for message in fields.each("history"):
        message.text("role")
        if not isinstance(message.value("content"), str | list | None):
            raise message.fault("content", "must be text or a list of content parts")
    return fields.items("history")
