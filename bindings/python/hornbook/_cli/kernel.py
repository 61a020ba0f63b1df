"""`hornbook kernel`: the kernel's operations over standard input and output."""

import sys

from hornbook._cli.printing import say


def kernel() -> None:
    """Run the kernel on standard input and output, with one JSON request on each line.

    Reads standard input until it ends. Send {"op": "describe"} to list the operations.
    """
    from hornbook_kernel.operations.lines import answer_lines

    for answer in answer_lines(sys.stdin.buffer):
        say(answer)
