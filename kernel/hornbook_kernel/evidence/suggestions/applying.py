"""Applying a suggestion that a teacher has accepted (SUG-15 to SUG-17).

A patch holds a whole list or map, made from the settings as they were. Only the entry that
the suggestion is about is taken from it, so whatever has changed since then is kept.
"""

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.evidence.misconceptions import listed_id
from hornbook_kernel.teaching import normalise
from hornbook_kernel.teaching.curriculum import MOST_MISCONCEPTIONS
from hornbook_kernel.teaching.settings import MOST_SECTIONS
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text


def apply_suggestion(teaching: Value, suggestion: Value) -> Map | None:
    """The settings, normalised, with the change made. Raises `nothing_to_apply` or `no_room`."""
    settings, patch = normalise(teaching) or {}, as_map(as_map(suggestion).get("patch"))
    if not patch:
        raise HornbookError(
            "nothing_to_apply", "This suggestion has no `patch`: it changes no setting.", 400
        )
    subject = as_text(as_map(suggestion).get("id")).rpartition(":")[2]
    changes = dict(patch)
    if added := _with_id(patch.get("misconceptions"), subject):
        listed = as_list(settings.get("misconceptions"))
        changes["misconceptions"] = listed = listed if _with_id(listed, subject) else listed + added
        _require_room(len(listed), MOST_MISCONCEPTIONS, "misconceptions")
    if proposed := as_map(as_map(patch.get("sections")).get(subject)):
        sections = as_map(settings.get("sections"))
        own = as_map(sections.get(subject)) | {"help": proposed.get("help")}
        changes["sections"] = sections = sections | {subject: own}
        _require_room(len(sections), MOST_SECTIONS, "sections")
    return normalise(as_map(teaching) | changes)


def _with_id(misconceptions: Value, identifier: str) -> list[Value]:
    return [
        one for one in as_list(misconceptions) if as_map(one).get("id") == listed_id(identifier)
    ]


def _require_room(count: int, most: int, name: str) -> None:
    if count > most:
        raise HornbookError(
            "no_room", f"The settings already have {most} {name}, the most. Remove one first.", 409
        )
