"""What a turn is asked to do, whoever asks."""

from dataclasses import dataclass, field
from typing import Literal

from hornbook_kernel.values import Map, Value


@dataclass(frozen=True, kw_only=True)
class TurnRequest:
    message: str
    history: list[Value] = field(default_factory=list)
    keeps_conversation: bool = True
    conversation_id: str | None
    context: Map | None
    user: str | None
    section: str | None
    teaching: Map | Literal[False] | None = None
    """With `None`, those of the agent's first activity that has any."""
    stream: bool
