"""What a gateway's operator has chosen."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from hornbook_kernel.concerns import SchoolPhrases, read_school_phrases
from hornbook_kernel.values import Map, Value

OnUnverified: TypeAlias = Literal["fallback", "pass"]
Handling: TypeAlias = Literal["review", "relay", "refuse"]


@dataclass(frozen=True)
class Policy:
    reviewer: str | None = None
    """The model that reviews. With none, checks are off and the next four mean nothing."""
    rewrites: int = 2
    on_unverified: OnUnverified = "fallback"
    json_replies: Handling = "review"
    tool_calls: Handling = "review"
    keep_text: bool = False
    """Whether records hold what was written."""
    wording: Map = field(default_factory=dict)
    """Replacements for parts of the wording, such as the school's caring line."""
    concern_phrases: Value = None
    screen_model: str | None = None
    picker_model: str | None = None
    """The model that reads the learner's moment, in place of the rules."""
    whole_settings: bool = False
    """Whether every call gets the teacher's settings whole, in place of a brief."""
    housekeeping_model: str | None = None
    """The model that a chat client asks for titles and tags, which are no learner's turns."""

    @cached_property
    def phrases(self) -> SchoolPhrases | None:
        given = self.concern_phrases
        return None if given is None else read_school_phrases(given, "concern_phrases")
