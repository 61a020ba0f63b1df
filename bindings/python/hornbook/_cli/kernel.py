"""`hornbook kernel`: the kernel's operations over standard input and output."""

import sys
from collections.abc import Iterator
from typing import BinaryIO

from hornbook._cli.printing import say
from hornbook_kernel import call
from hornbook_kernel.limits import DOCUMENT_BYTES, MIB


def kernel() -> None:
    """Answer JSON requests, one line in and one line out.

    Reads standard input until it ends. Send {"op": "describe"} to list the operations.
    """
    for line in _lines(sys.stdin.buffer):
        say(call(line))


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Each line. Of an overlong one, just enough is kept for the kernel to refuse it."""
    while line := stream.readline(DOCUMENT_BYTES + len(b"\r\n")):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(MIB)
        yield line.removesuffix(b"\n").removesuffix(b"\r")
