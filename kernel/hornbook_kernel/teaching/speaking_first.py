"""When the AI writes first: the teacher's triggers, and what it is told (FIRST-1 to FIRST-3).

Whether a trigger has really happened is decided in `classroom.workspace.triggers`.
"""

from typing import Final

from hornbook_kernel.teaching.settings import normalise
from hornbook_kernel.teaching.situation import FirstWord
from hornbook_kernel.values import Map, Value, as_map, as_text
from hornbook_kernel.wording import Wording

KINDS: Final = ("quiet", "alone", "wrong", "right", "writing", "handed_in")

_FOR_THE_AI: Final = ("say", "how", "focus")


def speaks_up(settings: Value, section: str | None) -> Map:
    """The setting for one section's learners. It is empty if the AI never writes first."""
    normal = normalise(settings) or {}
    own = as_map(as_map(normal.get("sections")).get(section or "")).get("speaks_up")
    return as_map(own or normal.get("speaks_up"))


def page_triggers(settings: Value, section: str | None) -> Map | None:
    """All that a learner's page may know of the setting."""
    triggers: Map = {}
    for name, given in speaks_up(settings, section).items():
        counts: Map = {k: v for k, v in as_map(given).items() if k not in _FOR_THE_AI}
        triggers[name] = (counts or True) if name in KINDS else given
    return triggers or None


def first_word(settings: Value, section: str | None, kind: str, wording: Wording) -> FirstWord:
    """What the AI is told when it writes first. `kind` is one of `KINDS`."""
    chosen = as_map(speaks_up(settings, section).get(kind))
    how, focus = as_text(chosen.get("how")), as_text(chosen.get("focus"))
    lines = [wording(f"first.{kind}"), wording("first.opening")]
    if say := as_text(chosen.get("say")):
        lines.append(wording("first.say", text=say))
    else:
        lines.append(wording(f"first.{kind}_{how or 'move'}"))
    if focus:
        lines.append(wording(f"first.focus_{focus}"))
    return FirstWord(kind, " ".join(lines))


def stand_in_message(wording: Wording) -> str:
    """The line that stands in for a learner's message when the AI writes first."""
    return wording("first.message")
