"""Server-sent events: writing chunks, and reading back a stream that was relayed."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Final

from hornbook._gateway.upstream import json_in
from hornbook_kernel.chat.answer import read_answer
from hornbook_kernel.chat.completion import Completion
from hornbook_kernel.chat.stream import StreamAssembler
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Value, export

KEEP_ALIVE: Final = b": checking\n\n"
DONE: Final = b"data: [DONE]\n\n"


def events(chunks: Iterable[Value]) -> bytes:
    texts = (json.dumps(export(chunk), separators=(",", ":")) for chunk in chunks)
    return "".join(f"data: {text}\n\n" for text in texts).encode()


def seen_in(stream: bytes) -> Completion:
    """What the caller was sent, however far the stream got."""
    assembler = StreamAssembler()
    with suppress(HornbookError):
        for line in stream.splitlines():
            if line.startswith(b"data:") and isinstance(chunk := json_in(line[5:]), dict):
                assembler.add(chunk)
    assembler.add({"choices": [{"finish_reason": "stop"}]})
    return read_answer(assembler.finish())
