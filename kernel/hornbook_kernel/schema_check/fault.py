"""Something wrong at one place in a document."""

import json
from dataclasses import dataclass
from typing import Final

_LONGEST_QUOTE: Final = 64


@dataclass(frozen=True, slots=True)
class Fault:
    """`path` is `$`, then `.key` and `[index]` down to the place. `message` is for people."""

    path: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"


def quoted(text: str) -> str:
    """A document's own text as a message shows it: short, and on one line."""
    shown = json.dumps(text[:_LONGEST_QUOTE], ensure_ascii=False)[1:-1]
    return f"`{shown}…`" if len(text) > _LONGEST_QUOTE else f"`{shown}`"
