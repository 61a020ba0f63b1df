"""A model's answer, once it has been read."""

from dataclasses import dataclass

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map


@dataclass(frozen=True, slots=True)
class Usage:
    """Tokens, as the endpoint counted them."""

    prompt: int = 0
    completion: int = 0
    total: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.prompt + other.prompt, self.completion + other.completion, self.total + other.total
        )

    def to_json(self) -> Map:
        return {"prompt": self.prompt, "completion": self.completion, "total": self.total}


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """JSON text, as the model wrote it."""


@dataclass(frozen=True, slots=True)
class Completion:
    content: str
    """The visible text: never the model's thinking."""
    finish_reason: str = "stop"
    usage: Usage = Usage()
    tool_calls: tuple[ToolCall, ...] = ()
    model: str | None = None
    """The model that answered, when the endpoint says."""
    written: str = ""
    """The text with any thinking still in it. It is never shown, reviewed or recorded."""


class DistressError(HornbookError):
    """An endpoint's filter refused the conversation for self-harm.

    No model saw the message, so none could raise the safety prefix. The kernel answers
    with its own caring line and marks the turn `attention`.
    """
