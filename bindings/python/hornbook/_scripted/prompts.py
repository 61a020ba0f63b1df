"""Reading what the kernel told a model. The scripted model only follows it."""

import re
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.chat.answer import written_text
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.values import Map
from hornbook_kernel.wording import default_parts

_LEVELS: Final = ("check_only", "ask_first", "hint", "step_up", "explain")
_ACTS: Final = ("confirm", "ask", "hint", "example_given", "example")
_MOMENTS: Final = ("attempt", "asks_answer", "stuck", "repeated")


@dataclass(frozen=True)
class Prompt:
    instructions: str
    message: str
    """The learner's latest message, or in a review the quoted draft."""
    drafts: int
    """How many drafts have been sent back."""

    @classmethod
    def of(cls, request: ChatRequest) -> "Prompt":
        system = [_text(each) for each in request.messages if each.get("role") == "system"]
        asked = [_text(each) for each in request.messages if each.get("role") == "user"]
        own = [text for text in asked if not text.startswith(_opening("vetting.feedback"))]
        return cls("\n".join(system), own[-1] if own else "", len(asked) - len(own))

    def has(self, part: str) -> bool:
        """Whether the instructions hold this part of the wording."""
        return _opening(part) in self.instructions

    def slots(self, part: str) -> list[dict[str, str]]:
        """The slots of each place where the instructions hold the first line of this part."""
        pieces = re.split(r"\{(\w+)\}", default_parts()[part].partition("\n")[0])
        pattern = "".join(
            f"(?P<{piece}>.*?)" if index % 2 else re.escape(piece)
            for index, piece in enumerate(pieces)
        )
        found = re.finditer(pattern + (r"(?!\S)" if pieces[-1] else "$"), self.instructions, re.M)
        return [each.groupdict() for each in found]

    @property
    def level(self) -> str | None:
        return next((level for level in _LEVELS if self.has(f"teaching.help_{level}")), None)

    @property
    def act(self) -> str | None:
        return next((a.removesuffix("_given") for a in _ACTS if self.has(f"brief.act_{a}")), None)

    @property
    def moment(self) -> str | None:
        """None when the brief has no move for a moment."""
        for moment in _MOMENTS:
            if self.has(f"brief.move_{moment}") or self.has(f"brief.move_{moment}_unaided"):
                return moment
        return None

    @property
    def allows_hints(self) -> bool:
        return self.level not in ("check_only", "ask_first") and self.act != "ask"


def _opening(part: str) -> str:
    return default_parts()[part].partition("{")[0]


def _text(message: Map) -> str:
    return written_text(message.get("content"))
