"""Calls to a model endpoint, over connections that are kept alive."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import aclosing, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from typing import Final

import httpx

from hornbook.gateway.settings import Provider
from hornbook.services.openai.address import Address
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import DOCUMENT_BYTES, MIB
from hornbook_kernel.values import Map, Value, json_text, parse_json

_TIMEOUT: Final = httpx.Timeout(None, connect=10)
_LIMITS: Final = httpx.Limits(keepalive_expiry=60)
_RETURNED: Final = ("content-type", "retry-after", "x-request-id", "x-ratelimit-")


@dataclass(frozen=True)
class Answer:
    """A response whose body is still to be read."""

    _response: httpx.Response
    _deadline: float

    @property
    def status(self) -> int:
        return self._response.status_code

    @property
    def is_success(self) -> bool:
        return self._response.is_success

    @property
    def headers(self) -> dict[str, str]:
        """Those that a caller may see."""
        return {
            name: value
            for name, value in self._response.headers.items()
            if name.startswith(_RETURNED) and value.isascii()
        }

    async def blocks(self) -> AsyncIterator[bytes]:
        blocks, size = self._response.aiter_raw(), 0
        while True:
            with _failing_as_upstream():
                async with asyncio.timeout_at(self._deadline):
                    block = await anext(blocks, b"")
            if not block:
                return
            if (size := size + len(block)) > DOCUMENT_BYTES:
                message = f"Upstream's answer is over {DOCUMENT_BYTES // MIB} MiB."
                raise HornbookError("upstream_invalid", message, 502)
            yield block

    async def read(self) -> bytes:
        return b"".join([block async for block in self.blocks()])


class Upstream:
    """Each call borrows a whole client, since httpx's shared pool slows as it grows."""

    def __init__(self, provider: Provider) -> None:
        self.address = Address(provider.url, provider.key or "")
        self._certificates = httpx.create_ssl_context()
        self._idle = [self._new_client()]

    @asynccontextmanager
    async def open(
        self, path: str, body: Map | None, headers: Mapping[str, str], deadline: float
    ) -> AsyncIterator[Answer]:
        """POST the body, or GET if there is none. The gateway's own key replaces a caller's."""
        sent = {**headers, **self.address.headers, "Accept-Encoding": "identity"}
        if body is not None:
            sent["Content-Type"] = "application/json"
        # A request that no client built carries no cookie from an earlier caller's response.
        request = httpx.Request(
            "GET" if body is None else "POST",
            self.address.url(path),
            headers=httpx.Headers(sent, encoding="latin-1"),
            content=None if body is None else json_text(body).encode(),
        )
        client = self._idle.pop() if self._idle else self._new_client()
        try:
            with _failing_as_upstream():
                async with asyncio.timeout_at(deadline):
                    response = await client.send(request, stream=True)
            async with aclosing(response):
                yield Answer(response, deadline)
        finally:
            self._idle.append(client)

    def masked(self, content: bytes) -> bytes:
        """An error's body without the gateway's key, which some endpoints quote back."""
        return self.address.mask(content.decode("latin-1")).encode("latin-1")

    async def aclose(self) -> None:
        for client in self._idle:
            await client.aclose()

    def _new_client(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(verify=self._certificates, timeout=_TIMEOUT, limits=_LIMITS)


def json_in(content: bytes) -> Value:
    """Null if it is not JSON."""
    with suppress(HornbookError):
        return parse_json(content)
    return None


@contextmanager
def _failing_as_upstream() -> Iterator[None]:
    """Only the kind of an httpx error is told: its text can hold the request, and so the key."""
    try:
        yield
    except TimeoutError:
        raise HornbookError("upstream_timeout", "Upstream did not answer in time.", 504) from None
    except httpx.HTTPError as error:
        message = f"The connection to upstream failed ({type(error).__name__})."
        raise HornbookError("upstream_unreachable", message, 502) from None
