"""Responses that are streams of server-sent events."""

import asyncio
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing, suppress
from typing import Final

from starlette.requests import Request
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from hornbook._http.callers import hang_up
from hornbook._http.responses import compact_json

# Without the last of these, nginx holds the events back until the stream ends.
_HEADERS: Final = {"connection": "keep-alive", "x-accel-buffering": "no"}


def json_event(data: object, name: str | None = None) -> bytes:
    """Compact JSON has no line break in it, so the data is always one line."""
    heading = f"event: {name}\n" if name else ""
    return f"{heading}data: {compact_json(data)}\n\n".encode()


def comment(text: str) -> bytes:
    return f": {text}\n\n".encode()


class EventStream(StreamingResponse):
    """Sends the blocks as they are, and `keep_alive` every so many seconds (never, with 0).

    The blocks are closed when the caller leaves, even while nothing is being sent.
    """

    media_type = "text/event-stream"

    def __init__(
        self,
        blocks: AsyncGenerator[bytes],
        headers: Mapping[str, str],
        keep_alive: bytes,
        keep_alive_seconds: float,
    ) -> None:
        given = {name.lower(): value for name, value in headers.items()}
        super().__init__(blocks, headers=given | _HEADERS)
        self._blocks = blocks
        self._keep_alive = keep_alive
        self._keep_alive_seconds = keep_alive_seconds

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        sending = asyncio.create_task(self._send_blocks(send))
        watching = asyncio.create_task(hang_up(Request(scope, receive)))
        try:
            while not (sending.done() or watching.done()):
                seconds, either = self._keep_alive_seconds or None, [sending, watching]
                await asyncio.wait(either, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
                if not (sending.done() or watching.done()):
                    await _send_body(send, self._keep_alive)
        finally:
            watching.cancel()
            if sending.cancel():
                await asyncio.wait([sending])
        if not sending.cancelled():
            sending.result()
            await _send_body(send, b"", is_last=True)

    async def _send_blocks(self, send: Send) -> None:
        async with aclosing(self._blocks):
            async for block in self._blocks:
                await _send_body(send, block)


async def _send_body(send: Send, block: bytes, is_last: bool = False) -> None:
    # Some servers raise this once the caller has left, which `hang_up` hears of too.
    with suppress(OSError):
        await send({"type": "http.response.body", "body": block, "more_body": not is_last})
