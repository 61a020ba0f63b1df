"""Server-sent events: writing chunks, and filtering a stream that is relayed."""

from collections.abc import AsyncGenerator, Iterable, Mapping
from contextlib import aclosing
from typing import Final

from starlette.responses import Response

from hornbook._gateway.apis import ChatApi
from hornbook._gateway.failures import envelope, log_failure
from hornbook._gateway.upstream import json_in
from hornbook._http.event_streams import EventStream, comment, json_event
from hornbook.services.openai.address import Address
from hornbook_kernel.gateway.relaying import RelayedStream
from hornbook_kernel.values import Value, export

KEEP_ALIVE: Final = comment("checking")
DONE: Final = b"data: [DONE]\n\n"


def events(chunks: Iterable[Value]) -> bytes:
    return b"".join(json_event(export(chunk)) for chunk in chunks)


def stream_response(
    blocks: AsyncGenerator[bytes],
    headers: Mapping[str, str],
    upstream: Address,
    api: ChatApi,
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
    return EventStream(api.stream(with_failure()), sent, KEEP_ALIVE, keep_alive_seconds)


class EventFilter:
    """Passes a stream's lines on as they came, but for the chunks that the kernel changes."""

    def __init__(self, stream: RelayedStream) -> None:
        self._stream = stream
        self._unfinished = bytearray()
        self.ending = b""
        """Upstream's `[DONE]` and what follows it, which wait for any chunks of the gateway's."""

    def feed(self, block: bytes) -> bytes:
        end = max(block.rfind(b"\n"), block.rfind(b"\r")) + 1
        if not end:
            self._unfinished += block
            return b""
        lines = (bytes(self._unfinished) + block[:end]).splitlines(keepends=True)
        self._unfinished[:] = block[end:]
        return b"".join(map(self._line, lines))

    def finish(self) -> bytes:
        """A last line that upstream did not end."""
        return self._line(bytes(self._unfinished))

    def _line(self, line: bytes) -> bytes:
        data = line[5:].strip() if line.startswith(b"data:") else b""
        if self.ending or data == b"[DONE]":
            self.ending += line
            return b""
        if not data or not isinstance(chunk := json_in(data), dict):
            return line
        sent = self._stream.feed(chunk)
        return line if sent is chunk else b"" if sent is None else events([sent])
