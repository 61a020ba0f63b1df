"""One HTTP request and its response, held to the call's deadline and to the size cap.

The request runs where its connection lives, and what arrives is queued for the caller's loop.
None of httpcore's exceptions leaves this module, even as a cause: they hold the request, and so
the key.
"""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import closing, suppress
from functools import lru_cache, partial
from typing import Final, Self

import httpcore
import httpx
from httpx_sse import EventSource, ServerSentEvent

from hornbook.services.openai.connections import pool_for
from hornbook.services.openai.errors import EndpointCall
from hornbook_kernel import __version__
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Value, parse_json

_TIMEOUTS: Final = {"timeout": {"connect": 10}}
_HEADERS: Final = {
    "accept": "*/*",
    "accept-encoding": "identity",
    "user-agent": f"hornbook/{__version__}",
}
_UNREACHABLE: Final = (httpcore.ConnectError, httpcore.ConnectTimeout, httpcore.ProxyError)
_CUT_OFF: Final = (httpcore.NetworkError, httpcore.ProtocolError, asyncio.CancelledError)
# A bad host name, proxy variable or certificate file.
_BAD_SETTING: Final = (httpx.InvalidURL, ValueError, ImportError, OSError)


class Exchange:
    """A response whose body is still to be read. Read it to its end, or close it."""

    status: int
    headers: Mapping[str, str]
    _transfer: asyncio.Task[None]

    def __init__(self, call: EndpointCall) -> None:
        self.call = call
        self._loop = asyncio.get_running_loop()
        self._pool = pool_for(self._loop)
        # An empty block marks the end of the body.
        self._arrived: asyncio.Queue[bytes | Exception | None] = asyncio.Queue()
        self._size = 0
        self._is_closed = False

    @classmethod
    async def open(
        cls, call: EndpointCall, content: bytes | None, content_type: str = "application/json"
    ) -> Self:
        """POST the content, or GET if there is none, and wait for the response's headers."""
        exchange = cls(call)
        seconds = call.deadline - exchange._loop.time()
        exchange._on(exchange._pool.loop, partial(exchange._start, content, content_type, seconds))
        try:
            await exchange._next()
        except BaseException:
            exchange.close()
            raise
        return exchange

    def close(self, after_seconds: float = 0) -> None:
        """Stop reading. The connection is kept only if the body has ended by then."""
        if not self._is_closed:
            self._is_closed = True
            self._on(self._pool.loop, partial(self._stop, after_seconds))

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_event_stream(self) -> bool:
        return "event-stream" in self.headers.get("content-type", "").lower()

    async def blocks(self) -> AsyncIterator[bytes]:
        while block := await self._next():
            yield block
        self._is_closed = True

    async def read(self) -> bytes:
        """The whole body."""
        with closing(self):
            return b"".join([block async for block in self.blocks()])

    async def value(self) -> Value:
        """The whole body as JSON, or as text if it is not JSON."""
        text = (await self.read()).decode("utf-8-sig", "replace")
        with suppress(HornbookError):
            return parse_json(text)
        return text

    def events(self) -> AsyncGenerator[ServerSentEvent, None]:
        async def body() -> AsyncIterator[bytes]:
            async for block in self.blocks():
                yield block
            yield b"\n\n"  # Some servers leave their last event unended.

        headers = {"content-type": "text/event-stream; charset=utf-8-sig"}
        return EventSource(httpx.Response(200, headers=headers, content=body())).aiter_sse()

    async def _next(self) -> bytes | None:
        if isinstance(arrived := await self._arrived.get(), Exception):
            raise arrived
        return arrived

    def _on(self, loop: asyncio.AbstractEventLoop, function: Callable[[], None]) -> None:
        if self._loop is self._pool.loop:
            function()
        else:
            with suppress(RuntimeError):  # The caller's loop has closed, so nobody is waiting.
                loop.call_soon_threadsafe(function)

    # The methods below run on the pool's loop.

    def _start(self, content: bytes | None, content_type: str, seconds: float) -> None:
        self._transfer = self._pool.start(self._send(content, content_type, seconds))

    def _stop(self, after_seconds: float) -> None:
        if after_seconds:
            self._pool.loop.call_later(after_seconds, self._transfer.cancel)
        else:
            self._transfer.cancel()

    async def _send(self, content: bytes | None, content_type: str, seconds: float) -> None:
        call = self.call
        ending: bytes | Exception = b""
        try:
            request = _request(call, content, content_type)
            async with asyncio.timeout(seconds):
                await self._pool.send(request, call.address.proxy, self._take)
        except TimeoutError:
            ending = call.timed_out()
        except (*_UNREACHABLE, *_BAD_SETTING) as error:
            ending = call.unreachable(error)
        except _CUT_OFF as error:
            ending = call.cut_off(error)
        except Exception as error:
            ending = error
        self._queue(ending)

    def _take(self, part: httpcore.Response | bytes) -> None:
        if isinstance(part, httpcore.Response):
            self.status, self.headers = part.status, httpx.Headers(part.headers)
            # A compressed body could unpack to any size before the cap saw it.
            if self.headers.get("content-encoding", "").lower() not in ("", "identity"):
                raise self.call.compressed()
            self._queue(None)
        elif part:
            self._size += len(part)
            if self._size > self.call.most_bytes:
                raise self.call.too_large()
            self._queue(part)

    def _queue(self, arrived: bytes | Exception | None) -> None:
        self._on(self._loop, partial(self._arrived.put_nowait, arrived))


def multipart(fields: dict[str, str], file: tuple[str, bytes, str]) -> tuple[bytes, str]:
    """A form's bytes and its content type. `file` is a name, the content and a media type."""
    request = httpx.Request("POST", "/", data=fields, files={"file": file})
    return request.read(), request.headers["content-type"]


@lru_cache(maxsize=64)
def _parsed(url: str) -> tuple[httpcore.URL, str]:
    """The address, and its `Host` header."""
    read = httpx.URL(url)
    parts = httpcore.URL(
        scheme=read.raw_scheme, host=read.raw_host, port=read.port, target=read.raw_path
    )
    return parts, read.netloc.decode()


def _request(call: EndpointCall, content: bytes | None, content_type: str) -> httpcore.Request:
    """The endpoint's own key replaces any that the call brings."""
    url, host = _parsed(call.address.url(call.path))
    given = {**call.headers, **call.address.headers}
    headers = {"host": host, **_HEADERS} | {name.lower(): value for name, value in given.items()}
    if content is not None:
        headers |= {"content-type": content_type, "content-length": str(len(content))}
    method = "GET" if content is None else "POST"
    named = [(name.title().encode(), value.encode("ascii")) for name, value in headers.items()]
    return httpcore.Request(method, url, headers=named, content=content, extensions=_TIMEOUTS)
