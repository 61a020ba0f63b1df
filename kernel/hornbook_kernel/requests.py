"""What the kernel asks of a host. A request is a frozen record; its answer is JSON.

Each kind of request is served by the host's service of the same name (spec/runs.md).
"""

from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Final, Literal

from hornbook_kernel.errors import HornbookError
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


@dataclass(frozen=True)
class Service:
    """How one of a host's services is named, and the code and status of each way it can fail."""

    name: str
    when_missing: tuple[str, int]
    when_failed: tuple[str, int]
    when_late: tuple[str, int]

    def missing(self, step: str) -> HornbookError:
        code, status = self.when_missing
        message = f'Step "{step}" needs the {self.name} service, and this host gives none.'
        return HornbookError(code, message, status)

    def failed(self, cause: str) -> HornbookError:
        code, status = self.when_failed
        return HornbookError(code, f"The {self.name} service failed: {cause}", status)

    def timed_out(self, timeout_ms: int) -> HornbookError:
        code, status = self.when_late
        if not timeout_ms:
            return HornbookError(code, f"No time is left to ask the {self.name} service.", status)
        message = f"The {self.name} service did not finish within {timeout_ms / 1000:.3g} seconds."
        return HornbookError(code, message, status)


SERVICES: Final = {
    service.name: service
    for service in [
        Service(
            "chat",
            ("host_service_missing", 500),
            ("provider_error", 502),
            ("provider_timeout", 504),
        ),
    ]
}
