"""Responses that are streams of server-sent events."""

import logging
import math
from collections.abc import AsyncGenerator, Mapping

from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.responses import Response

from hornbook._http.responses import compact_json

# sse-starlette logs each block at DEBUG level, and a block can quote a learner.
logging.getLogger("sse_starlette.sse").addFilter(lambda record: record.levelno > logging.DEBUG)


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
        blocks,
        headers=headers,
        ping=keep_alive_seconds,
        ping_message_factory=lambda: keep_alive,
        # When the server is told to stop, a reply under way has the server's own time to finish.
        shutdown_grace_period=math.inf,
    )
