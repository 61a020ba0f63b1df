"""What a gateway's operator has chosen."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

OnUnverified: TypeAlias = Literal["fallback", "pass"]
Handling: TypeAlias = Literal["relay", "review", "refuse"]


@dataclass(frozen=True, slots=True)
class Policy:
    reviewer: str | None = None
    """The model that reviews. With none, checks are off and the next four mean nothing."""
    rewrites: int = 2
    on_unverified: OnUnverified = "fallback"
    json_replies: Handling = "relay"
    tool_calls: Handling = "relay"
    keep_text: bool = False
    """Whether records hold what was written."""
