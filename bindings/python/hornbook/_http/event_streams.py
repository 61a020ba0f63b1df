"""Responses that are streams of server-sent events."""

import math
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing

from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.responses import Response

from hornbook._http.responses import compact_json


def json_event(data: object, name: str | None = None) -> bytes:
    return ServerSentEvent(compact_json(data), event=name, sep="\n").encode()


def comment(text: str) -> ServerSentEvent:
    return ServerSentEvent(comment=text, sep="\n")


def event_stream(
    blocks: AsyncGenerator[bytes],
    headers: Mapping[str, str],
    keep_alive: ServerSentEvent,
    keep_alive_seconds: float,
) -> Response:
    """Send the blocks as they are, and `keep_alive` every so many seconds (never, with 0).

    The blocks are closed when the caller leaves.
    """
    return EventSourceResponse(
        _unlogged(blocks),
        headers=headers,
        ping=keep_alive_seconds,
        ping_message_factory=lambda: keep_alive,
        # When the server is told to stop, a reply under way has the server's own time to finish.
        shutdown_grace_period=math.inf,
    )


class _UnloggedBytes(bytes):
    """sse-starlette logs each block at DEBUG level, and a block can quote a learner."""

    def __repr__(self) -> str:
        return f"<{len(self)} bytes>"

    __str__ = __repr__


async def _unlogged(blocks: AsyncGenerator[bytes]) -> AsyncGenerator[bytes]:
    async with aclosing(blocks):
        async for block in blocks:
            yield _UnloggedBytes(block)
