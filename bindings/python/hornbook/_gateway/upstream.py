"""Calls to a model endpoint, over connections that are kept alive.

The client is aiohttp's: httpx is slower over each call, and its pool slows as it grows.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Final
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
from httpx import create_ssl_context

from hornbook._gateway.settings import Provider
from hornbook.services.openai.address import Address
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import DOCUMENT_BYTES, MIB
from hornbook_kernel.values import Map, Value, json_text, parse_json

_CONNECT_SECONDS: Final = 10
_IDLE_SECONDS: Final = 60
_RETURNED: Final = ("content-type", "retry-after", "x-request-id", "x-ratelimit-")


@dataclass(frozen=True)
class UpstreamResponse:
    """A response whose body is still to be read."""

    _response: aiohttp.ClientResponse
    _deadline: float

    @property
    def status(self) -> int:
        return self._response.status

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @cached_property
    def headers(self) -> dict[str, str]:
        """Those that a caller may see."""
        return {
            name.lower(): value
            for name, value in self._response.headers.items()
            if name.lower().startswith(_RETURNED) and is_plain(value)
        }

    async def blocks(self) -> AsyncIterator[bytes]:
        size = 0
        while True:
            with _failing_as_upstream():
                async with asyncio.timeout_at(self._deadline):
                    block = await self._response.content.readany()
            if not block:
                return
            if (size := size + len(block)) > DOCUMENT_BYTES:
                message = f"Upstream's answer is over {DOCUMENT_BYTES // MIB} MiB."
                raise HornbookError("upstream_invalid", message, 502)
            yield block

    async def read(self) -> bytes:
        return b"".join([block async for block in self.blocks()])


class Upstream:
    def __init__(self, provider: Provider) -> None:
        self.address = Address(provider.url, provider.key or "")
        # The certificates and the proxy that Hornbook's other calls use, each looked up once.
        self._certificates = create_ssl_context()
        base = urlsplit(self.address.shown())
        self._proxy = None if proxy_bypass(base.netloc) else getproxies().get(base.scheme)

    @asynccontextmanager
    async def open(
        self, path: str, body: Map | None, headers: Mapping[str, str], deadline: float
    ) -> AsyncIterator[UpstreamResponse]:
        """POST the body, or GET if there is none. The gateway's own key replaces a caller's."""
        sent = {**headers, **self.address.headers, "Accept-Encoding": "identity"}
        if body is not None:
            sent["Content-Type"] = "application/json"
        with _failing_as_upstream():
            async with asyncio.timeout_at(deadline):
                response = await self._session.request(
                    "GET" if body is None else "POST",
                    self.address.url(path),
                    headers=sent,
                    data=None if body is None else json_text(body).encode(),
                    allow_redirects=False,
                )
        async with response:
            yield UpstreamResponse(response, deadline)

    def masked(self, content: bytes) -> bytes:
        """An error's body without the gateway's key, which some endpoints quote back."""
        return self.address.mask(content.decode("latin-1")).encode("latin-1")

    async def aclose(self) -> None:
        await self._session.close()

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        """Made on the loop that uses it. No caller is sent on with another's cookie."""
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                ssl=self._certificates, limit=0, keepalive_timeout=_IDLE_SECONDS
            ),
            proxy=self._proxy,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS),
            auto_decompress=False,
        )


def is_plain(header: str) -> bool:
    return header.isascii() and header.isprintable()


def json_in(content: bytes) -> Value:
    """Null if it is not JSON."""
    with suppress(HornbookError):
        return parse_json(content)
    return None


@contextmanager
def _failing_as_upstream() -> Iterator[None]:
    """Only the kind of a client's error is told: its text can hold the request, and so the key."""
    try:
        yield
    except aiohttp.ClientError as error:
        message = f"The connection to upstream failed ({type(error).__name__})."
        raise HornbookError("upstream_unreachable", message, 502) from None
    except TimeoutError:
        raise HornbookError("upstream_timeout", "Upstream did not answer in time.", 504) from None
