"""What each type of event says the learner did, and to what (XAPI-13)."""

from dataclasses import dataclass
from typing import Final

from hornbook_kernel.evidence.xapi.iris import part
from hornbook_kernel.evidence.xapi.vocabulary import ADL_TYPE, OWN_TYPE
from hornbook_kernel.values import Map, as_text


@dataclass(frozen=True, slots=True)
class ObjectKind:
    """A kind of object in a panel. Where its `key` is missing, `within` stands in for it."""

    type: str
    path: str = ""
    key: str | None = None
    within: "ObjectKind | None" = None


_PANEL: Final = ObjectKind(f"{OWN_TYPE}panel")
_RUBRIC: Final = ObjectKind(f"{OWN_TYPE}rubric", "/rubric")
_CRITERION: Final = ObjectKind(
    f"{OWN_TYPE}rubric-criterion", "/rubric/criteria/", "criterion", _RUBRIC
)
_WRITING: Final = ObjectKind(f"{OWN_TYPE}writing", "/", "field", _PANEL)
_EMBEDDED: Final = ObjectKind(f"{OWN_TYPE}embedded-object", "/objects/", "object", _PANEL)
_PAGE: Final = ObjectKind(f"{OWN_TYPE}page", "/pages/", "page", _PANEL)
_QUESTION: Final = ObjectKind(f"{ADL_TYPE}question", "/items/", "item", _PANEL)

EVENTS: Final = {
    "panel.view": ("experienced", _PANEL),
    "writing.start": ("attempted", _WRITING),
    "writing.progress": ("progressed", _WRITING),
    "writing.snapshot": ("saved", _WRITING),
    "writing.rubric": ("experienced", _RUBRIC),
    "writing.rubric_check": ("checked", _CRITERION),
    "writing.submit": ("completed", _PANEL),
    "embed.event": ("interacted", _EMBEDDED),
    "reading.page": ("experienced", _PAGE),
    "reading.highlight": ("highlighted", _PAGE),
    "reading.note": ("annotated", _PAGE),
    "reading.search": ("searched", _PANEL),
    "questions.view": ("experienced", _QUESTION),
    "questions.hint": ("requested-hint", _QUESTION),
    "questions.answer": ("answered", _QUESTION),
    "app.event": ("interacted", _PANEL),
}


def event_verb(kind: str, data: Map) -> str:
    usual, _ = EVENTS[kind]
    if kind == "writing.rubric_check" and data.get("checked") is False:
        return "unchecked"
    if kind == "reading.highlight" and data.get("removed") is True:
        return "unhighlighted"
    if kind == "embed.event":
        return as_text(data.get("verb")) or usual
    return usual


def event_object(kind: str, event: Map, data: Map) -> tuple[str, str]:
    """The object's path beneath the activity, and its type."""
    _, place = EVENTS[kind]
    panel = event.get("panel")
    path = f"/panels/{'app' if panel is None else part(panel)}"
    if place.key is None or place.within is None:
        return path + place.path, place.type
    name = (event if place is _QUESTION else data).get(place.key)
    if name is None or (name == "" and place is _EMBEDDED):
        return path + place.within.path, place.within.type
    return path + place.path + part(name), place.type
