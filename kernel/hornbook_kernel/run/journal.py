"""The journal: how a run started, and each request with its answer.

That is enough to play the run again. It holds learners' words and answer keys, so a host
writes it only when asked to. The kernel is never given a host's credentials, and those
in the headers of a Fetch URL step are taken out.
"""

from dataclasses import dataclass
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import AgentRequest, Request
from hornbook_kernel.run.scheduler import Exchange
from hornbook_kernel.step_protocol.trace_form import REDACTED, names_a_secret
from hornbook_kernel.values import Fields, Map, Value, as_map, export

_FORMAT: Final = "hornbook.journal"
_VERSION: Final = 1

IDENTITY: Final = ("kind", "step", "model")
"""What a request must share with a recorded one to be given its answer."""


@dataclass(frozen=True, slots=True)
class JournalEntry:
    """One exchange, as read from a journal."""

    request: Map
    answer: Value | HornbookError
    at: int

    def mismatch(self, request: Request) -> str | None:
        """Why this entry cannot answer the request, if it cannot."""
        asked = request.to_json()
        if all(asked.get(key) == self.request.get(key) for key in IDENTITY):
            return None
        return (
            f"Request {request.id} is {describe_request(asked)}, "
            f"where the journal has {describe_request(self.request)}."
        )

    def changes(self, request: Request) -> list[str]:
        """The request's fields that are not as recorded, such as reworded messages."""
        asked, recorded = _request_json(request), export(self.request)
        return [key for key in asked if key in recorded and asked[key] != recorded[key]]


@dataclass(frozen=True, slots=True)
class Journal:
    start: Map
    now: int
    entries: list[JournalEntry]

    @classmethod
    def from_json(cls, stored: Fields) -> "Journal":
        stored.expect_format(_FORMAT, _VERSION)
        entries = [
            JournalEntry(entry.map("request"), read_answer_or_error(entry), entry.time("at"))
            for entry in stored.each("exchanges")
        ]
        return cls(stored.map("start"), stored.time("now"), entries)


def journal_json(start: Map, now: int, exchanges: list[Exchange]) -> Map:
    return {
        "format": _FORMAT,
        "version": _VERSION,
        "start": _without_credentials(start),
        "now": now,
        "exchanges": [_exchange_json(exchange) for exchange in exchanges],
    }


def error_json(error: HornbookError) -> Map:
    details: Map = {"details": list(error.details)} if error.details else {}
    return {"code": error.code, "status": error.status, "message": error.message, **details}


def read_answer_or_error(fields: Fields) -> Value | HornbookError:
    """What a host said to a request: its `answer`, or its `error`."""
    if ("answer" in fields) == (fields.value("error") is not None):
        raise fields.fault("answer", "or `error` is required, and not both")
    if "answer" in fields:
        return fields.value("answer")
    return read_error(fields.inner("error"))


def read_error(error: Fields) -> HornbookError:
    status = error.whole("status", 502, least=100, most=599)
    return HornbookError(
        error.text("code"), error.text("message", ""), status, error.texts("details")
    )


def answer_json(answer: Value | HornbookError, at: int) -> Map:
    if isinstance(answer, HornbookError):
        return {"error": error_json(answer), "at": at}
    return {"answer": answer, "at": at}


def describe_request(request: Map) -> str:
    model = f" to {request['model']}" if request.get("model") else ""
    return f'`{request.get("kind")}`{model} from step "{request.get("step")}"'


def _exchange_json(exchange: Exchange) -> Map:
    said = answer_json(exchange.answer, exchange.at)
    if isinstance(exchange.request, AgentRequest):
        said = as_map(_without_credentials(said))
    return {"request": _request_json(exchange.request), **said}


def _request_json(request: Request) -> Map:
    return _with_safe_headers(request.to_json())


def _without_credentials(value: Value) -> Value:
    """Redact the secret headers of every Fetch URL step in a value.

    No result shows those headers, so a replay gives the same result without them.
    """
    if isinstance(value, list):
        return [_without_credentials(item) for item in value]
    if not isinstance(value, dict):
        return value
    if value.get("type") == "http" and isinstance(config := value.get("config"), dict):
        return value | {"config": _with_safe_headers(config)}
    return {key: _without_credentials(item) for key, item in value.items()}


def _with_safe_headers(holder: Map) -> Map:
    headers = as_map(holder.get("headers"))
    secrets = [name for name in headers if names_a_secret(name) or name.lower() == "cookie"]
    return holder | {"headers": headers | dict.fromkeys(secrets, REDACTED)} if secrets else holder
