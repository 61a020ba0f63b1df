"""Which parts of a panel its author lets the AI see (WORK-9)."""

from typing import Final

from hornbook_kernel.values import Map, Value, as_map, as_text
from hornbook_kernel.values.bounds import one_of, whole

_EVERYTHING: Final[dict[str, Map]] = {
    "writing": {"task": True, "rubric": True, "plan": True, "draft": "full"},
    "questions": {"question": True, "answer": True, "attempts": True, "hints": True},
    "embed": {"events": 10, "state": True},
    "reading": {"page": True, "selection": True, "highlights": True, "document": True},
    "page": {"text": True},
}
_PRESETS: Final[dict[str, dict[str, tuple[str, ...]]]] = {
    "writing": {"prompt": ("task", "rubric")},
    "reading": {"selection": ("selection",), "document": tuple(_EVERYTHING["reading"])},
}
_ALLOWANCES: Final = {"writing": (500, 12_000, 6000), "reading": (1000, 24_000, 8000)}
_NOT_PARTS: Final = ("max_chars", "versions_as")


def read_visibility(panel_type: str, panel: Map) -> Map:
    """Give the setting of each part of a panel. A part that the AI may not see is false."""
    everything, preset = _EVERYTHING[panel_type], as_text(panel.get("ai_sees"))
    usual = tuple(name for name in everything if name != "document")
    on = () if preset == "nothing" else _PRESETS.get(panel_type, {}).get(preset, usual)
    sees: Map = {name: name in on and value for name, value in everything.items()}
    custom = as_map(panel.get("context"))
    if preset == "custom":
        sees = {name: _switch(name, custom.get(name), value) for name, value in sees.items()}
    if panel_type in _ALLOWANCES:
        least, most, default = _ALLOWANCES[panel_type]
        sees["max_chars"] = whole(custom.get("max_chars"), least, most) or default
    if panel_type == "writing":
        sees["versions"] = bool(sees["draft"]) and (whole(custom.get("versions"), 0, 5) or False)
        sees["versions_as"] = one_of(custom.get("versions_as"), ("full",)) or "changes"
    return sees


def parts_seen(sees: Map) -> list[Value]:
    return [name for name, value in sees.items() if value and name not in _NOT_PARTS]


def _switch(name: str, written: Value, default: Value) -> Value:
    if written is False or (name, written) in (("draft", "none"), ("events", 0)):
        return False
    if name == "draft":
        return one_of(written, ("end",)) or default
    if name == "events":
        return whole(written, 1, 20) or default
    return written is True or default
