"""The settings as they apply to one section's learners, and how a run is given them."""

from dataclasses import dataclass
from typing import Final

from hornbook_kernel.errors import bad_request
from hornbook_kernel.teaching.instructions import instructions
from hornbook_kernel.teaching.ladder import Ladder
from hornbook_kernel.teaching.settings import normalise
from hornbook_kernel.values import Map, Sealed, Value, as_map, is_nullish, kind_of
from hornbook_kernel.values.bounds import filled
from hornbook_kernel.wording import Wording

_KEPT_FROM_RUNS: Final = ("watch_for", "sections", "turn_brief", "design", "speaks_up", "ladder")
_LIMITS: Final = ("role", "goal", "help", "note", "tools_off")


@dataclass(frozen=True, slots=True)
class Teaching:
    """What a run may know of the teacher's settings."""

    context: Map
    """The settings, for templates and steps to read."""
    text: str
    """The same as instructions to a model, without their heading. It can be empty."""
    standing_text: str
    """The part of a brief that is the same on every turn. It comes first, so it can be cached."""
    ladder: Ladder | None = None
    """Set only where the level in force is `step_up` (LADDER-1)."""
    is_whole: bool = False
    """Whether a model is told all of `text` on every turn, in place of a brief (BRIEF-12)."""

    @property
    def reviewer_reads_message(self) -> bool:
        return "reviewer_reads" in self.context


def resolve(settings: Value, section: str | None, wording: Wording) -> Teaching | None:
    """Resolve the settings for a section, or give None if they ask nothing of it (TEACH-13)."""
    if not (normal := normalise(settings)):
        return None
    own = as_map(as_map(normal.get("sections")).get(section or ""))
    context = {key: value for key, value in normal.items() if key not in _KEPT_FROM_RUNS}
    context |= filled({"help": own.get("help"), "note": own.get("note")})
    text, is_whole = instructions(context, wording), normal.get("turn_brief") is False
    teaching = Teaching(
        context,
        text,
        text if is_whole else instructions(_limits(context), wording),
        Ladder.from_json(normal.get("ladder")) if context["help"] == "step_up" else None,
        is_whole,
    )
    return teaching if teaching.text or teaching.reviewer_reads_message else None


def _limits(context: Map) -> Map:
    kept: Map = {key: context[key] for key in _LIMITS if key in context}
    if standard := as_map(context.get("standard")):
        kept["standard"] = standard | {"learning_components": [], "prior": []}
    return kept


def as_whole(settings: Map | None) -> Map | None:
    """The settings as a host passes them on when it is told to send them whole (BRIEF-12)."""
    return settings and settings | {"turn_brief": False}


def attach(context: Value, teaching: Teaching | None) -> Value:
    """A run's context with the teaching added (TEACH-17)."""
    if teaching is None:
        return context
    if not is_nullish(context) and not isinstance(context, dict):
        raise bad_request(
            f"Teaching settings join the context, so it must be an object, not {kind_of(context)}."
        )
    given = as_map(context)
    attached = given | {
        "workspace": as_map(given.get("workspace")) | {"teaching": teaching.context},
        "teaching_view": teaching.text,
        "workspace_reach": given.get("workspace_reach") or "reply",
    }
    return _like(given, attached)


def with_teaching_text(context: Value, text: str) -> Value:
    """The context with a turn's brief in place of the whole text (BRIEF-17)."""
    given = as_map(context)
    return _like(given, given | {"teaching_view": text})


def _like(given: Map, changed: Map) -> Map:
    return Sealed(changed, given.hidden) if isinstance(given, Sealed) else changed
