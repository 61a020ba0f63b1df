"""The limits that keep any input from exhausting time, memory or the stack (spec/values.md).

Bounds that belong to one format or one step stand beside that format or step.
"""

from typing import Final

from hornbook_kernel.errors import limit_exceeded

MIB: Final = 1024 * 1024

DOCUMENT_BYTES: Final = 64 * MIB
"""One JSON text: a file, or a line through the door."""

NESTING: Final = 100
"""Lists and maps inside one another, in a document or a computed value."""

ENVELOPE_NESTING: Final = NESTING + 16
"""The same for what wraps documents and values: a protocol line, a suite, a journal."""

VALUE_SIZE: Final = 16 * MIB
"""One computed value, as `values.size_of` measures it."""

VALUE_OVERHEAD: Final = 16
"""What each value adds to a size besides its text."""

RUN_WORK: Final = 128 * MIB
"""The sizes of everything that one run, or one lone expression, builds and scans."""

EXPRESSION_LENGTH: Final = 65_536
"""One expression, or all the placeholders of one template, in units of text."""

EXPRESSION_DEPTH: Final = 40
"""Brackets of any kind, and middle arms of `? :`, inside one another."""

ANSWER_SIZE: Final = 16 * MIB
"""One answer from a service, streamed or whole."""


class Work:
    """Counts the work that a run has left of `RUN_WORK`.

    Call `spend` before doing the work, so that a refusal is quick.
    """

    __slots__ = ("left",)

    def __init__(self) -> None:
        self.left = RUN_WORK

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise limit_exceeded(
                f"The work of one run is limited to {RUN_WORK:,} units, and this needs more. "
                "Compute with smaller values."
            )
