"""Hornbook's kernel: every decision, and no I/O, clock or randomness.

`call` is the whole public surface. The modules beneath it serve Hornbook's own bindings
and may change in any release; Python programs use the `hornbook` package.
"""

__all__ = ["__version__", "call"]

__version__ = "0.1.0"


def call(text: str | bytes) -> str:
    """Answer one JSON request with one line of ASCII JSON. Never raises.

    The requests are described in spec/protocol.md.
    """
    # Imported here so that a command needing one part of the kernel does not load all of it.
    from hornbook_kernel.operations.door import DOOR

    return DOOR.call(text)
