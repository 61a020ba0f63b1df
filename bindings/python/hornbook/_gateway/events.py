"""Server-sent events: writing chunks, and reading back a stream that was relayed."""

from collections.abc import AsyncGenerator, Iterable, Mapping
from contextlib import aclosing, suppress
from typing import Final

from starlette.responses import Response

from hornbook._gateway.failures import envelope, log_failure
from hornbook._gateway.upstream import json_in
from hornbook._http.event_streams import comment, event_stream, json_event
from hornbook.services.openai.address import Address
from hornbook_kernel.chat.answer import read_answer
from hornbook_kernel.chat.completion import Completion
from hornbook_kernel.chat.stream import StreamAssembler
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Value, export

KEEP_ALIVE: Final = comment("checking")
DONE: Final = b"data: [DONE]\n\n"


def events(chunks: Iterable[Value]) -> bytes:
    return b"".join(json_event(export(chunk)) for chunk in chunks)


def stream_response(
    blocks: AsyncGenerator[bytes],
    headers: Mapping[str, str],
    upstream: Address,
    keep_alive_seconds: float = 0,
) -> Response:
    """A failure after the headers have gone is sent as the last event."""

    async def with_failure() -> AsyncGenerator[bytes]:
        try:
            async with aclosing(blocks):
                async for block in blocks:
                    yield block
        except Exception as error:
            # The blank line ends any event that upstream left unfinished.
            yield b"\n\n" + json_event(envelope(log_failure(error, upstream)))

    sent = {**headers, "content-type": "text/event-stream", "cache-control": "no-cache"}
    return event_stream(with_failure(), sent, KEEP_ALIVE, keep_alive_seconds)


def seen_in(stream: bytes) -> Completion:
    """What the caller was sent, however far the stream got."""
    assembler = StreamAssembler()
    with suppress(HornbookError):
        for line in stream.splitlines():
            if line.startswith(b"data:") and isinstance(chunk := json_in(line[5:]), dict):
                assembler.add(chunk)
    assembler.add({"choices": [{"finish_reason": "stop"}]})
    return read_answer(assembler.finish())
