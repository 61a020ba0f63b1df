"""How much of a long conversation a model is sent (RUN-34)."""

from collections.abc import Sequence
from itertools import dropwhile, takewhile
from typing import Final

from hornbook_kernel.values import Value, as_map

RECENT_MESSAGES: Final = 100


def recent_messages(history: Sequence[Value], most: int) -> list[Value]:
    """The newest messages, from a learner's on, after any instructions that open the history.

    Endpoints refuse a tool's result without its call, and some refuse to begin with a reply.
    """
    if len(history) <= most:
        return list(history)
    older, newest = history[: len(history) - most], history[len(history) - most :]
    opening = takewhile(lambda said: as_map(said).get("role") in ("system", "developer"), older)
    return [*opening, *dropwhile(lambda said: as_map(said).get("role") != "user", newest)]
