"""A step's `send` as an HTTP request, and the response as JSON that a step can match."""

import json
from contextlib import suppress
from itertools import groupby
from typing import Final

import httpx
from httpx_sse import EventSource

from hornbook._conformance.matching import value_at
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Fields, Map, Value, as_text, parse_json, to_text

TOKEN: Final = "hornbook-conformance-token"
"""The token that a host under test is started with. It guards nothing but a scripted model."""


def build_request(send: Fields, base_url: str) -> httpx.Request:
    path = send.value("path")
    address = "".join(map(to_text, path)) if isinstance(path, list) else send.text("path")
    if not address.startswith("/"):
        raise send.fault("path", "must start with /")
    content = send.text("raw", None)
    if "body" in send:
        content = json.dumps(_repeated(send.value("body")))
    usual: Map = {"authorization": f"Bearer {TOKEN}"}
    if content is not None:
        usual["content-type"] = "application/json"
    headers = usual | {name.lower(): text for name, text in send.map("headers", {}).items()}
    return httpx.Request(
        send.text("method", "GET" if content is None else "POST"),
        base_url + address,
        headers={name: text for name, text in headers.items() if isinstance(text, str)},
        content=content,
    )


def read_response(response: httpx.Response) -> Map:
    """The response has been read to its end."""
    headers: Map = dict(response.headers)
    seen = [*(f"{name}: {text}" for name, text in response.headers.items()), "", response.text]
    read: Map = {"status": response.status_code, "headers": headers}
    if not response.headers.get("content-type", "").startswith("text/event-stream"):
        return read | {"body": _json_or_text(response.text), "seen": "\n".join(seen)}
    events: list[Map] = [
        {"event": each.event, "data": _json_or_text(each.data)}
        for each in EventSource(response).iter_sse()
        if each.data
    ]
    pieces = "".join(map(_piece, events))
    return read | {
        "events": [*events],
        "names": [name for name, _ in groupby(event["event"] for event in events)],
        "pieces": pieces,
        "last": events[-1]["data"] if events else None,
        "seen": "\n".join([*seen, pieces]),
    }


def _piece(event: Map) -> str:
    if event["event"] == "run.delta":
        return as_text(value_at(event, ("data", "text")))
    return as_text(value_at(event, ("data", "choices", 0, "delta", "content")))


def _json_or_text(text: str) -> Value:
    with suppress(HornbookError):
        return parse_json(text)
    return text


def _repeated(value: Value) -> Value:
    """Write out each `$repeat`, with which a small case holds a large request."""
    match value:
        case {"$repeat": [str() | list() as part, int(times)]}:
            return part * times
        case dict():
            return {key: _repeated(member) for key, member in value.items()}
        case list():
            return [_repeated(item) for item in value]
    return value
