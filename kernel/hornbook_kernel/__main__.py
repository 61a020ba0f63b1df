"""`python -m hornbook_kernel` speaks the line protocol on standard input and output.

This is the smallest host there can be, and the only file of the package that does any I/O.
"""

import sys

from hornbook_kernel.operations.lines import answer_lines

if __name__ == "__main__":
    for answer in answer_lines(sys.stdin.buffer):
        print(answer, flush=True)
