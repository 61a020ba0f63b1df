"""Collects the description of an open panel, and shortens long texts (WORK-23)."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from hornbook_kernel.classroom.workspace.panels import Panel
from hornbook_kernel.values import Map, Value, as_text, cut, length
from hornbook_kernel.values.bounds import text
from hornbook_kernel.wording import Wording


@dataclass(slots=True)
class PanelDescription:
    """One panel being described, as fields for templates and as paragraphs for a model."""

    panel: Panel
    sent: Map
    """The browser's word for what is in it."""
    events: Sequence[Map]
    wording: Wording
    fields: Map = field(default_factory=dict)
    paragraphs: list[str] = field(default_factory=list)
    context: Map = field(default_factory=dict)
    """What goes beside `workspace` in the run's context."""

    def sees(self, part: str) -> bool:
        return bool(self.panel.sees[part])

    def amount(self, switch: str) -> int:
        value = self.panel.sees[switch]
        return value if isinstance(value, int) else 0

    def say(self, part: str, /, **slots: str | int) -> None:
        self.paragraphs.append(self.wording(f"workspace.{part}", **slots))

    def show(self, name: str, words: str) -> None:
        """Add a text both as a field and, unless it is empty, as the paragraph of that name."""
        self.fields[name] = words
        if words:
            self.say(name, text=words)

    def shortened(self, value: Value, most: int, *, only_end: bool = False) -> str:
        words = text(value, length(as_text(value)))
        if length(words) <= most:
            return words
        head = 0 if only_end else most * 2 // 5
        tail = cut(words[::-1], most - head)[::-1]
        return "\n".join(filter(None, (cut(words, head), self.wording("workspace.omission"), tail)))


def bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {each}" for each in lines)
