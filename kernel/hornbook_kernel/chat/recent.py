"""How much of a long conversation a model is sent (RUN-34)."""

from collections.abc import Sequence
from itertools import dropwhile, takewhile
from typing import Final

from hornbook_kernel.values import Value, as_map

RECENT_MESSAGES: Final = 100


def recent_messages(history: Sequence[Value], most: int) -> list[Value]:
    """Choose the messages to send: any opening instructions, and then the newest messages.

    The newest start at a learner's message, because endpoints refuse a tool's result without its
    call, and some refuse a conversation that begins with a reply.
    """
    if len(history) <= most:
        return list(history)
    older, newest = history[: len(history) - most], history[len(history) - most :]
    opening = takewhile(lambda said: as_map(said).get("role") in ("system", "developer"), older)
    return [*opening, *dropwhile(lambda said: as_map(said).get("role") != "user", newest)]
