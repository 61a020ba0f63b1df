"""The line protocol: one JSON request a line, and one answer for each (spec/protocol.md)."""

from collections.abc import Iterator
from typing import BinaryIO

from hornbook_kernel.limits import DOCUMENT_BYTES, MIB
from hornbook_kernel.operations.door import DOOR


def answer_lines(stream: BinaryIO) -> Iterator[str]:
    """Answer each line of the stream as it arrives, until the stream ends."""
    # Of an overlong line, just enough is kept for the door to refuse it.
    while line := stream.readline(DOCUMENT_BYTES + len(b"\r\n")):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(MIB)
        yield DOOR.call(line.removesuffix(b"\n").removesuffix(b"\r"))
