"""The connections that model calls share, kept open from one call to the next.

httpx's own pool looks at every connection for every request, so it slows as it grows. Here each
connection has a transport to itself, which one call at a time borrows.

A connection belongs to the event loop that opened it, and a caller's loop may last for only one
call. So connections live on a thread of their own, unless a server lends its loop.
"""

import asyncio
import atexit
import os
import ssl
import threading
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from functools import cache
from typing import Final, TypeAlias

import httpx

IDLE_SECONDS: Final = 60

_SECONDS_TO_CLOSE: Final = 1
_CLOSED_BY_PEER: Final = (
    httpx.RemoteProtocolError,
    httpx.ReadError,
    httpx.WriteError,
    ssl.SSLError,
)

_Route: TypeAlias = tuple[str, bytes, str | None]
"""A scheme, a host with its port, and the proxy on the way."""


class Pool:
    """The connections of one event loop. Every method is called on that loop."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.loop = loop
        self._idle: defaultdict[_Route, dict[httpx.AsyncHTTPTransport, asyncio.TimerHandle]]
        self._idle = defaultdict(dict)
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = self.loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def send(
        self,
        request: httpx.Request,
        proxy: str | None,
        take: Callable[[httpx.Response | bytes], None],
    ) -> None:
        """Give `take` the response, and then each block of its body.

        A transport is used directly because a client would keep one caller's cookies for the
        next, and would log the URL, which can hold a key.
        """
        route = (request.url.scheme, request.url.netloc, proxy)
        transport, response = self._borrow(route), None
        try:
            if transport:
                # The far end may close a kept connection just as the request is sent.
                with suppress(*_CLOSED_BY_PEER):
                    response = await transport.handle_async_request(request)
            if not (transport and response):
                transport = httpx.AsyncHTTPTransport(_certificates(), proxy=proxy, limits=_LIMITS)
                response = await transport.handle_async_request(request)
            take(response)
            async for block in response.aiter_raw():
                take(block)
        except BaseException:
            if transport:
                await transport.aclose()
            raise
        expiry = self.loop.call_later(IDLE_SECONDS, self._expire, route, transport)
        self._idle[route][transport] = expiry

    async def aclose(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for route in list(self._idle):
            while transport := self._borrow(route):
                await transport.aclose()

    def _borrow(self, route: _Route) -> httpx.AsyncHTTPTransport | None:
        """The one that was used last, so that those left over from a burst expire."""
        if not self._idle[route]:
            return None
        transport, expiry = self._idle[route].popitem()
        expiry.cancel()
        return transport

    def _expire(self, route: _Route, transport: httpx.AsyncHTTPTransport) -> None:
        del self._idle[route][transport]
        self.start(transport.aclose())


class _Pools:
    """Every pool of this process."""

    def __init__(self) -> None:
        self.lent: dict[asyncio.AbstractEventLoop, Pool] = {}
        self._shared: Pool | None = None
        self._lock = threading.Lock()

    def shared(self) -> Pool:
        with self._lock:
            if self._shared is None:
                self._shared = Pool(loop := asyncio.new_event_loop())
                name = "hornbook-connections"
                threading.Thread(target=loop.run_forever, name=name, daemon=True).start()
            return self._shared

    def close(self) -> None:
        if pool := self._shared:
            with suppress(TimeoutError):
                asyncio.run_coroutine_threadsafe(pool.aclose(), pool.loop).result(_SECONDS_TO_CLOSE)


_LIMITS: Final = httpx.Limits(keepalive_expiry=None)
_pools: Final = [_Pools()]
"""The last is this process's. A forked child has neither its parent's thread nor the use of its
connections, and holds on to them only so that collecting them cannot disturb the parent."""

atexit.register(lambda: _pools[-1].close())
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _pools.append(_Pools()))


def pool_for(loop: asyncio.AbstractEventLoop) -> Pool:
    return _pools[-1].lent.get(loop) or _pools[-1].shared()


@asynccontextmanager
async def connections_on_this_loop() -> AsyncIterator[None]:
    """Keep this loop's connections on it, which saves each call two changes of thread."""
    loop, lent = asyncio.get_running_loop(), _pools[-1].lent
    if loop in lent:
        yield
        return
    lent[loop] = Pool(loop)
    try:
        yield
    finally:
        await lent.pop(loop).aclose()


@cache
def _certificates() -> ssl.SSLContext:
    """Loading the certificates is most of the cost of a new transport."""
    return httpx.create_ssl_context()
