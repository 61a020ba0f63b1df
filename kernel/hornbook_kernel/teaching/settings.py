"""Normalising a teacher's settings. It never refuses: `warnings` says what was dropped."""

import re
from collections.abc import Callable
from itertools import islice
from typing import Final

from hornbook_kernel.teaching import curriculum
from hornbook_kernel.values import Map, Value, as_list, as_map, truthy
from hornbook_kernel.values.bounds import filled, line, one_of, text, whole

HELP_LEVELS: Final = ("check_only", "ask_first", "hint", "step_up", "explain")
SECTION_ID: Final = re.compile(r"sec_[A-Za-z0-9_-]{1,64}")
MOST_SECTIONS: Final = 60

# Each moment at which the AI may write unprompted: the number it needs, and that number's bounds.
_COUNTED_MOMENTS: Final = {
    "quiet": ("minutes", 1, 60),
    "alone": ("minutes", 1, 60),
    "wrong": ("after", 1, 5),
    "right": ("every", 1, 5),
    "writing": ("words", 50, 1000),
}
_MOMENTS_ABOUT_WRITING: Final = ("writing", "handed_in")


def help_level(value: Value) -> str | None:
    """The help level that a value names, if any (TEACH-4)."""
    return "hint" if value == "hints" else one_of(value, HELP_LEVELS)


def _flag(value: Value) -> bool | None:
    return value if isinstance(value, bool) else None


def _design(value: Value) -> Map | None:
    given = as_map(value)
    if not truthy(given.get("id")):
        return None
    return {"id": line(given["id"], 60), "label": line(given.get("label"), 80)}


def _sections(value: Value) -> Map | None:
    """Normalise each section's own settings (TEACH-8)."""
    kept: Map = {}
    for section, entry in islice(as_map(value).items(), MOST_SECTIONS):
        given = as_map(entry)
        own: Map = {
            "help": help_level(given.get("help")),
            "note": text(given.get("note"), 500) or None,
        }
        moments = given.get("speaks_up")
        own |= filled({"speaks_up": "off" if moments == "off" else _speaks_up(moments)})
        if SECTION_ID.fullmatch(section) and any(own.values()):
            kept[section] = own
    return kept or None


def _tools_off(value: Value) -> list[Value] | None:
    names = dict.fromkeys(line(name, 64) for name in as_list(value)[:12])
    return [name for name in names if name] or None


def _speaks_up(value: Value) -> Map | None:
    """Normalise the moments at which the AI writes first (TEACH-9)."""
    given = as_map(value)
    moments: Map = {}
    for name, (key, least, most) in _COUNTED_MOMENTS.items():
        moment = as_map(given.get(name))
        if number := whole(moment.get(key), least, most):
            moments[name] = {key: number, **_manner(name, moment)}
    handed_in = given.get("handed_in")
    if handed_in is True or isinstance(handed_in, dict):
        moments["handed_in"] = _manner("handed_in", as_map(handed_in))
    if not moments:
        return None
    return moments | {
        "most": whole(given.get("most"), 1, 10) or 2,
        "gap": whole(given.get("gap"), 1, 30) or 3,
    }


def _manner(name: str, moment: Map) -> Map:
    manner: Map = {}
    if name in _MOMENTS_ABOUT_WRITING:
        manner["how"] = one_of(moment.get("how"), ("ask", "point", "fix"))
        manner["focus"] = one_of(moment.get("focus"), ("language", "ideas", "rubric"))
    return filled(manner | {"say": text(moment.get("say"), 300)})


def _ladder(value: Value) -> Map | None:
    """Normalise the ladder's two thresholds (TEACH-10)."""
    if value is not True and not isinstance(value, dict):
        return None
    given = as_map(value)
    hint_after = whole(given.get("hint_after"), 0, 5)
    if hint_after is None:
        hint_after = 1
    example_after = whole(given.get("example_after"), 1, 8) or 2
    return {"hint_after": hint_after, "example_after": max(example_after, hint_after + 1)}


FIELDS: Final[dict[str, Callable[[Value], Value]]] = {
    "goal": lambda value: text(value, 1000) or None,
    "help": help_level,
    "watch_for": lambda value: text(value, 500) or None,
    "standard": curriculum.standard,
    "role": lambda value: text(value, 600) or None,
    "design": _design,
    "turn_brief": _flag,
    "misconceptions": lambda value: curriculum.misconceptions(value) or None,
    "guidance": lambda value: curriculum.guidance(value) or None,
    "sections": _sections,
    "tools_off": _tools_off,
    "speaks_up": _speaks_up,
    "reviewer_reads": lambda value: one_of(value, ("message",)),
    "defaults": _flag,
    "ladder": _ladder,
}
"""Each setting's reader (TEACH-2). It gives null when nothing usable is there."""

_ALWAYS_PRESENT: Final = ("goal", "help", "watch_for", "standard")
_NOTHING_ALONE: Final = ("turn_brief", "ladder")


def normalise(settings: Value) -> Map | None:
    """The settings within their bounds, or None when nothing is left of them (TEACH-3)."""
    if not (given := as_map(settings)):
        return None
    read = {key: reader(given.get(key)) for key, reader in FIELDS.items()}
    if all(value is None or key in _NOTHING_ALONE for key, value in read.items()):
        return None
    return {
        key: value for key, value in read.items() if value is not None or key in _ALWAYS_PRESENT
    }
