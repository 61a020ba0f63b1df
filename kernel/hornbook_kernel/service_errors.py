"""A host's services: one for each kind of request, with the errors that each can end in."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Fields, Value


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

    @contextmanager
    def reading(self, answer: Value) -> Iterator[Fields]:
        """Give an answer's fields, and report any fault found in them as this service's failure."""
        try:
            yield Fields(answer, "answer")
        except HornbookError as error:
            raise self.failed(error.message) from None

    def timed_out(self, timeout_ms: int) -> HornbookError:
        code, status = self.when_late
        if not timeout_ms:
            return HornbookError(code, f"No time is left to ask the {self.name} service.", status)
        message = (
            f"The {self.name} service did not finish within {round(timeout_ms / 1000, 1):g} s."
        )
        return HornbookError(code, message, status)


_MISSING: Final = ("host_service_missing", 500)
_LATE: Final = ("provider_timeout", 504)
_NO_KNOWLEDGE: Final = ("knowledge_unavailable", 422)
_NO_AGENT: Final = ("subagent_unavailable", 422)

SERVICES: Final = {
    service.name: service
    for service in [
        Service("chat", _MISSING, ("provider_error", 502), _LATE),
        Service("judge", _MISSING, ("provider_error", 502), _LATE),
        Service("screen", _MISSING, ("provider_error", 502), _LATE),
        Service("search_knowledge", _NO_KNOWLEDGE, _NO_KNOWLEDGE, _LATE),
        Service("memory", _MISSING, ("memory_failed", 500), _LATE),
        Service("fetch", _MISSING, ("http_fetch_failed", 400), ("http_timeout", 400)),
        Service("speech", _MISSING, ("speech_provider_error", 502), _LATE),
        Service("image", _MISSING, ("image_provider_error", 502), _LATE),
        Service("transcribe", ("needs_model", 422), ("transcribe_provider_error", 502), _LATE),
        Service("component", _MISSING, ("component_failed", 502), ("component_timeout", 502)),
        Service("resolve_agent", ("subagent_disabled", 422), _NO_AGENT, _LATE),
        Service("sleep", _MISSING, ("sleep_failed", 500), _LATE),
    ]
}
