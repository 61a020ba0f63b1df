"""The network under a model call: asyncio's own streams, in the shape that httpcore asks for.

httpcore's default goes through anyio, whose cancel scopes and checkpoints on every read and write
cost more than the rest of a call. The caller holds the deadline, so only connecting is timed here.
"""

import asyncio
import ssl
from collections.abc import Iterable
from functools import partial
from typing import Final, Self, SupportsIndex

import httpcore

_SECONDS_BETWEEN_ADDRESSES: Final = 0.25


class Network(httpcore.AsyncNetworkBackend):
    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        loop, reader = asyncio.get_running_loop(), _Reader()
        connect = partial(loop.create_connection, partial(asyncio.StreamReaderProtocol, reader))
        if isinstance(loop, asyncio.BaseEventLoop):  # A host's uvloop tries each address in turn.
            connect = partial(connect, happy_eyeballs_delay=_SECONDS_BETWEEN_ADDRESSES)
        try:
            async with asyncio.timeout(timeout):
                transport, protocol = await connect(host, port)
        except OSError as error:
            raise _not_connected(error) from error
        return _Stream(reader, asyncio.StreamWriter(transport, protocol, reader, loop))


class _Reader(asyncio.StreamReader):
    """Counts the bytes that have arrived and have not been read."""

    unread = 0

    def feed_data(self, data: Iterable[SupportsIndex]) -> None:
        self.unread += len(block := bytes(data))
        super().feed_data(block)


class _Stream(httpcore.AsyncNetworkStream):
    def __init__(self, reader: _Reader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._unsent: list[bytes] = []

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        try:
            if self._unsent and not self._writer.is_closing():
                self._writer.write(b"".join(self._unsent))
            self._unsent.clear()
            block = await self._reader.read(max_bytes)
        except OSError as error:
            raise httpcore.ReadError(str(error)) from error
        self._reader.unread -= len(block)
        return block

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        """A request goes out in one piece, when its response is first awaited."""
        self._unsent.append(buffer)

    async def aclose(self) -> None:
        self._writer.transport.abort()

    async def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> Self:
        try:
            async with asyncio.timeout(timeout):
                await self._writer.start_tls(ssl_context, server_hostname=server_hostname)
        except OSError as error:
            await self.aclose()
            raise _not_connected(error) from error
        return self

    def get_extra_info(self, info: str) -> object:
        if info == "is_readable":  # An idle connection that has anything to read is not used again.
            return self._reader.unread > 0 or self._reader.at_eof() or self._writer.is_closing()
        return self._writer.get_extra_info(info)


def _not_connected(error: OSError) -> Exception:
    kind = httpcore.ConnectTimeout if isinstance(error, TimeoutError) else httpcore.ConnectError
    return kind(str(error))
