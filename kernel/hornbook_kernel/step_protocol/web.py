"""Fetching a web address for a step or a tool: what may be sent, and what may come back."""

import re
from typing import Final
from urllib.parse import unquote_plus

from hornbook_kernel.addresses import public_url
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import FetchRequest
from hornbook_kernel.service_errors import SERVICES
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.trace_form import names_a_secret
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import (
    Map,
    Value,
    as_map,
    as_text,
    cut,
    is_nullish,
    is_whole,
    json_text,
    size_of,
    to_text,
    truthy,
    utf8_length,
)

METHODS: Final = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
DEFAULT_METHOD: Final = "POST"

_TIMEOUT_MS: Final = 10_000
_MOST_DATA_KIB: Final = 256
_CONNECTION_HEADERS: Final = (
    *("host", "connection", "content-length"),
    *("transfer-encoding", "upgrade", "proxy-authorization"),
)
_HEADER_NAME: Final = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
_HEADER_VALUE: Final = re.compile(r"[\t\x20-\x7e\xa0-\xff]*")
_PARAMETER: Final = re.compile(r"(?<![^&])([^&=]*+)=[^&]*+")
_QUERY: Final = re.compile(r"(?<=\?)[^#]*+")


def fetch(scope: Scope, config: Map) -> Task[Map]:
    """`{status, ok, data, url}` for a rendered `{url, method, headers, body}`."""
    request = _request(config)
    scope.host.work.spend(len(request.body or ""))
    return _output((yield from scope.ask(request)), request)


def method_of(config: Map) -> str:
    method = config.get("method")
    return to_text(method).upper() if truthy(method) else DEFAULT_METHOD


def without_secrets(address: str) -> str:
    """The address with the value of each query parameter that has a secret name hidden."""
    return _QUERY.sub(lambda query: _PARAMETER.sub(_without_secret, query[0]), address, count=1)


def _without_secret(parameter: re.Match[str]) -> str:
    name = parameter[1]
    return f"{name}=REDACTED" if names_a_secret(unquote_plus(name)) else parameter[0]


def _hidden_in(data: Value, url: str) -> Value:
    """Hide the address's secret parameters in fetched data.

    A page's own links are resolved against its address, and so repeat its query.
    """
    query = url.partition("?")[2].partition("#")[0]
    hidden = _PARAMETER.sub(_without_secret, query)
    if hidden == query:
        return data
    if isinstance(data, list):
        return [_hidden_in(item, url) for item in data]
    if isinstance(data, dict):
        return {key: _hidden_in(item, url) for key, item in data.items()}
    return data.replace(query, hidden) if isinstance(data, str) else data


def _request(config: Map) -> FetchRequest:
    size_of(config)
    url = public_url(to_text(config.get("url")))
    method = method_of(config)
    if method not in METHODS:
        raise _refusal("invalid_http_method", f"`method` must be one of {', '.join(METHODS)}.")
    body = config.get("body")
    if method in ("GET", "HEAD") and not is_nullish(body):
        raise _refusal("invalid_http_body", f"A {method} request cannot have a `body`.")
    return FetchRequest(
        method=method,
        url=str(url),
        headers=_headers(config.get("headers")),
        body=None if is_nullish(body) else json_text(body),
        timeout_ms=_TIMEOUT_MS,
    )


def _headers(written: Value) -> dict[str, str]:
    """Read and check the request's headers. No error quotes a value, which may be a credential."""
    if not truthy(written):
        return {"Content-Type": "application/json"}
    if not isinstance(written, dict):
        raise _refusal("invalid_http_headers", "`headers` must be an object of names and values.")
    headers = {name: to_text(value) for name, value in written.items()}
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            complaint = "has a name with a character that no header's name may have"
        elif name.lower() in _CONNECTION_HEADERS:
            complaint = f"cannot set {name}, which belongs to the connection"
        elif not _HEADER_VALUE.fullmatch(value):
            complaint = f"must give {cut(name, 80)} as one line of printable Latin-1 text"
        else:
            continue
        raise _refusal("invalid_http_headers", f"`headers` {complaint}.")
    return {name: value.strip(" \t") for name, value in headers.items()}


def _output(answer: Value, request: FetchRequest) -> Map:
    fields = as_map(answer)
    status, data = fields.get("status"), fields.get("data")
    if not (is_whole(status) and 100 <= status <= 999):
        raise SERVICES["fetch"].failed("its answer must be an object with an HTTP `status`.")
    if utf8_length(json_text(data)) > _MOST_DATA_KIB * 1024:
        message = f"What was fetched is over the limit of {_MOST_DATA_KIB} KiB, as JSON."
        raise _refusal("http_response_too_large", message)
    url = as_text(fields.get("url")) or request.url
    data = _hidden_in(data, url)
    return {"status": status, "ok": 200 <= status < 300, "data": data, "url": without_secrets(url)}


def _refusal(code: str, message: str) -> HornbookError:
    return HornbookError(code, message, 400)
