"""The connections that model calls share, kept open from one call to the next.

They are those of httpcore, the layer under httpx. httpx's own pool looks at every connection for
every request, so it slows as it grows. Its client would also keep one caller's cookies for the
next, and log the URL, which can hold a key. Here one call at a time borrows each connection.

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

import httpcore
import httpx

from hornbook.services.openai.sockets import Network

IDLE_SECONDS: Final = 60

_SECONDS_TO_CLOSE: Final = 1
_CLOSED_BY_PEER: Final = (httpcore.RemoteProtocolError, httpcore.ReadError)

_Route: TypeAlias = tuple[bytes, bytes, int | None, str | None]
"""A scheme, a host, a port, and the proxy on the way."""
_Connection: TypeAlias = httpcore.AsyncHTTPConnection | httpcore.AsyncConnectionPool
"""A connection through a proxy has a pool to itself, since only a pool can open one."""


class Pool:
    """The connections of one event loop. Every method is called on that loop."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.loop = loop
        self._idle: defaultdict[_Route, dict[_Connection, asyncio.TimerHandle]]
        self._idle = defaultdict(dict)
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = self.loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def send(
        self,
        request: httpcore.Request,
        proxy: str | None,
        take: Callable[[httpcore.Response | bytes], None],
    ) -> None:
        """Give `take` the response, and then each block of its body."""
        route = (request.url.scheme, request.url.host, request.url.port, proxy)
        connection, response = self._borrow(route), None
        try:
            if connection and _is_open(connection):
                # The far end may close a kept connection just as the request is sent.
                with suppress(*_CLOSED_BY_PEER):
                    response = await connection.handle_async_request(request)
            if not (connection and response):
                if connection:
                    await connection.aclose()
                connection = _connect(request.url.origin, proxy)
                response = await connection.handle_async_request(request)
            take(response)
            async for block in response.aiter_stream():
                take(block)
            await response.aclose()
        except BaseException:
            if connection:
                await connection.aclose()
            raise
        expiry = self.loop.call_later(IDLE_SECONDS, self._expire, route, connection)
        self._idle[route][connection] = expiry

    async def aclose(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for route in list(self._idle):
            while connection := self._borrow(route):
                await connection.aclose()

    def _borrow(self, route: _Route) -> _Connection | None:
        """The one that was used last, so that those left over from a burst expire."""
        if not self._idle[route]:
            return None
        connection, expiry = self._idle[route].popitem()
        expiry.cancel()
        return connection

    def _expire(self, route: _Route, connection: _Connection) -> None:
        del self._idle[route][connection]
        self.start(connection.aclose())


def _connect(origin: httpcore.Origin, proxy: str | None) -> _Connection:
    if proxy is None:
        return httpcore.AsyncHTTPConnection(origin, _certificates(), network_backend=Network())
    given = httpx.Proxy(proxy)
    through = httpcore.Proxy(str(given.url), given.raw_auth)
    return httpcore.AsyncConnectionPool(_certificates(), through, network_backend=Network())


def _is_open(connection: _Connection) -> bool:
    """A proxy's pool opens its connection again by itself."""
    if isinstance(connection, httpcore.AsyncConnectionPool):
        return True
    return connection.is_available() and not connection.has_expired()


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
    """Loading the certificates is most of the cost of a new connection."""
    return httpx.create_ssl_context()
