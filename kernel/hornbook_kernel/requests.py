"""What the kernel asks of a host. A request is a frozen record; its answer is JSON.

Each kind of request is served by the host's service of the same name (spec/runs.md).
"""

from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Literal

from hornbook_kernel.values import export

Purpose = Literal["reply", "write", "review", "data"]


@dataclass(frozen=True, kw_only=True)
class Request:
    """What every request carries."""

    kind: ClassVar[str]

    id: int = 0
    """Counts up from 1 within a run. The answer quotes it."""
    step: str = ""
    """The id of the step that asks."""
    timeout_ms: int = 0
    """The time left for the whole answer. The host enforces it."""

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind} | {f.name: export(getattr(self, f.name)) for f in fields(self)}


@dataclass(frozen=True, kw_only=True)
class ChatRequest(Request):
    """One call to a chat model. The answer is its text, or an OpenAI chat completion."""

    kind: ClassVar[str] = "chat"

    model: str
    messages: list[Any]
    """OpenAI chat messages."""
    params: dict[str, Any] = field(default_factory=dict)
    """Other fields of an OpenAI chat request, such as `temperature` and `response_format`."""
    purpose: Purpose = "reply"
    """`write` and `review` are VETTING's two models; `data` is an answer that code reads."""
    stream: bool = False
    """Whether pieces of the answer are wanted as they come. A whole answer is always fine."""
