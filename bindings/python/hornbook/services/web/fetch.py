"""The fetch service: one request to the public web, and its answer as JSON data."""

import asyncio
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any, Final

from hornbook.services.web.bodies import media_type, read_body
from hornbook.services.web.client import final_response
from hornbook.services.web.pages import read_page
from hornbook_kernel.addresses import Url, UrlError, public_url, read_url
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.limits import MIB, NESTING
from hornbook_kernel.requests import FetchRequest
from hornbook_kernel.values import Value, export, parse_json

_MOST_BYTES: Final = 5 * MIB
_DEFAULT_TIMEOUT_MS: Final = 10_000
_HTML: Final = ("text/html", "application/xhtml+xml")
_TEXT: Final = re.compile(r"|text/.*|application/(?:.*\+)?json")


class WebFetch:
    """A fetch service that reads public https addresses, and returns web pages as Markdown.

    With `allowed_hosts`, it fetches only from those hosts and their subdomains.
    """

    def __init__(self, allowed_hosts: Iterable[str] | None = None) -> None:
        if isinstance(allowed_hosts, str):
            raise bad_request("`allowed_hosts` must be a list of host names, not one text.")
        self._allowed = None if allowed_hosts is None else tuple(map(_domain, allowed_hosts))

    async def __call__(self, request: FetchRequest, /) -> dict[str, Any]:
        request = replace(request, timeout_ms=request.timeout_ms or _DEFAULT_TIMEOUT_MS)
        deadline = time.monotonic() + request.timeout_ms / 1000
        async with final_response(request, self._check, upgrade=True) as response:
            kind, url = media_type(response), str(response.url)
            if kind not in _HTML and not _TEXT.fullmatch(kind):
                message = f"{response.url.host} sent {kind}. Only text, HTML and JSON can be read."
                raise HornbookError("http_content_type_not_supported", message, 400)
            body = await read_body(response, _MOST_BYTES)
            charset, seconds = response.charset_encoding, deadline - time.monotonic()
            data = await asyncio.to_thread(_data, body, kind, charset, url, seconds)
            return {"status": response.status_code, "url": url, "data": export(data)}

    def _check(self, address: str) -> Url:
        url = public_url(address)
        if self._allowed is not None and not _dotted(url).endswith(self._allowed):
            message = f"{url.host} is not among the hosts that may be fetched."
            raise HornbookError("http_host_not_allowed", message, 400)
        return url


def _domain(entry: str) -> str:
    with suppress(UrlError):
        if not re.search(r"[/\\:@?#]", entry):
            return _dotted(read_url("https://" + entry.strip().removeprefix("*.").lstrip(".")))
    raise bad_request(f"An allowed host must be a name such as example.org, and {entry!r} is not.")


def _dotted(url: Url) -> str:
    """With a dot in front, one host ends with another only if it is that host or beneath it."""
    return "." + url.host.removesuffix(".")


def _data(body: bytes, kind: str, charset: str | None, url: str, seconds: float) -> Value:
    from w3lib.encoding import html_body_declared_encoding, html_to_unicode

    declared = charset or (kind in _HTML and html_body_declared_encoding(body)) or "utf-8"
    _, text = html_to_unicode(f"text/plain; charset={declared}", body)
    if kind in _HTML:
        return read_page(text, url, seconds)
    with suppress(HornbookError):
        return parse_json(text, NESTING - 1)
    return text
