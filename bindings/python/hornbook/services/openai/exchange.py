"""One HTTP request and its response, held to the call's deadline and to the size cap.

Only this module touches httpx, and none of httpx's exceptions leaves it, even as a cause:
they hold the request, and so the key.
"""

import asyncio
import ssl
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Mapping
from contextlib import AsyncExitStack, aclosing, suppress
from functools import cache
from typing import Final, TypeVar

import httpx
from httpx_sse import EventSource, ServerSentEvent

from hornbook.services.openai.errors import Call
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import MIB
from hornbook_kernel.values import Value, parse_json

_T = TypeVar("_T")

_CONNECT_SECONDS: Final = 10
_UNREACHABLE: Final = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError)
# A bad host name, proxy variable or certificate file.
_BAD_SETTING: Final = (httpx.InvalidURL, ValueError, ImportError, OSError)


class Exchange:
    """Each has its own client, so it belongs to no event loop but the one it is opened on."""

    _response: httpx.Response

    def __init__(self, call: Call) -> None:
        self.call = call
        self._resources = AsyncExitStack()

    async def open(self, content: bytes, content_type: str) -> None:
        """Send the request and wait for the response's headers."""
        self._response = await self._guarded(self._send(content, content_type))
        # A compressed body could unpack to any size before the cap saw it.
        if self.headers.get("content-encoding", "").lower() not in ("", "identity"):
            raise self.call.failure(
                "was answered with a compressed body, which it had not asked for. "
                "Make the server or its proxy honour Accept-Encoding."
            )

    async def aclose(self) -> None:
        await self._resources.aclose()

    @property
    def status(self) -> int:
        return self._response.status_code

    @property
    def headers(self) -> Mapping[str, str]:
        return self._response.headers

    @property
    def is_event_stream(self) -> bool:
        return "event-stream" in self.headers.get("content-type", "").lower()

    async def read(self) -> bytes:
        """The whole body. Closes the connection."""
        async with aclosing(self):
            return b"".join([block async for block in self._blocks()])

    async def value(self) -> Value:
        """The whole body as JSON, or as text if it is not JSON. Closes the connection."""
        text = (await self.read()).decode("utf-8-sig", "replace")
        with suppress(HornbookError):
            return parse_json(text)
        return text

    def events(self) -> AsyncGenerator[ServerSentEvent, None]:
        async def body() -> AsyncIterator[bytes]:
            async for block in self._blocks():
                yield block
            yield b"\n\n"  # Some servers leave their last event unended.

        headers = {"content-type": "text/event-stream; charset=utf-8-sig"}
        return EventSource(httpx.Response(200, headers=headers, content=body())).aiter_sse()

    async def _send(self, content: bytes, content_type: str) -> httpx.Response:
        address = self.call.address
        timeout = httpx.Timeout(None, connect=_CONNECT_SECONDS)
        client = httpx.AsyncClient(verify=_ssl_context(), timeout=timeout)
        await self._resources.enter_async_context(client)
        headers = address.headers | {"Content-Type": content_type, "Accept-Encoding": "identity"}
        return await self._resources.enter_async_context(
            client.stream("POST", address.url(self.call.path), content=content, headers=headers)
        )

    async def _blocks(self) -> AsyncIterator[bytes]:
        blocks, size = self._response.aiter_raw(), 0
        while block := await self._guarded(anext(blocks, b"")):
            size += len(block)
            if size > self.call.most_bytes:
                raise self.call.failure(
                    f"was answered with more than the limit of {self.call.most_bytes // MIB} MiB."
                )
            yield block

    async def _guarded(self, work: Awaitable[_T]) -> _T:
        try:
            async with asyncio.timeout_at(self.call.deadline):
                return await work
        except TimeoutError:
            failure = self.call.timed_out()
        except (*_UNREACHABLE, *_BAD_SETTING) as error:
            failure = self.call.unreachable(self._cause(error))
        except httpx.HTTPError as error:
            failure = self.call.failure(f"was cut off ({self._cause(error)}).")
        # Raised out here so that it has no `__context__`.
        raise failure

    def _cause(self, error: Exception) -> str:
        return self.call.address.mask(str(error)).rstrip(".") or type(error).__name__


def multipart(fields: dict[str, str], file: tuple[str, bytes, str]) -> tuple[bytes, str]:
    """A form's bytes and its content type. `file` is a name, the content and a media type."""
    request = httpx.Request("POST", "/", data=fields, files={"file": file})
    return request.read(), request.headers["content-type"]


@cache
def _ssl_context() -> ssl.SSLContext:
    """Loading the certificates is most of the cost of a new client."""
    return httpx.create_ssl_context()
