"""Faults in what an editor keeps in a graph and a run ignores: `groups` and `sketch`."""

import re
from collections.abc import Container, Iterator
from typing import Final

from hornbook_kernel.graph.nodes import quoted
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, is_number, length

_MOST_GROUPS: Final = 50
_MOST_SETTINGS: Final = 8
_SETTING_KEY: Final = re.compile(r"[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+)*+", re.ASCII)

_MOST_STROKES: Final = 1500
_MOST_POINTS: Final = 4000
_WIDEST_STROKE: Final = 40
_STROKE_KEY: Final = re.compile(r"[A-Za-z0-9_-]{1,40}")
_TOOLS: Final = ("pen", "highlighter", "arrow", "rect")


def group_faults(groups: Value, step_ids: Container[str]) -> Iterator[str]:
    if not _is_optional_list(groups, _MOST_GROUPS):
        yield f"`groups` must be a list of at most {_MOST_GROUPS} groups."
        return
    group_ids: set[str] = set()
    grouped: set[str] = set()
    for index, written in enumerate(as_list(groups)):
        place, group = f"groups[{index}]", as_map(written)
        group_id = as_text(group.get("id"))
        members = [as_text(member) for member in as_list(group.get("nodes"))]
        if not 1 <= length(group_id) <= 64 or group_id in group_ids:
            yield f"`{place}` needs an `id` of its own, of 1 to 64 characters."
        if not isinstance(group.get("nodes"), list) or not all(m in step_ids for m in members):
            yield f"`{place}.nodes` must be a list of ids of steps."
        if not grouped.isdisjoint(members):
            yield f"`{place}.nodes` names a step that is in an earlier group."
        yield from _optional_text_faults(place, group, "label", 80)
        yield from _optional_text_faults(place, group, "description", 280)
        if not isinstance(group.get("collapsed"), bool | None):
            yield f"`{place}.collapsed` must be true or false."
        yield from _setting_faults(f"{place}.settings", group.get("settings"), members)
        group_ids.add(group_id)
        grouped.update(members)


def _setting_faults(place: str, settings: Value, members: list[str]) -> Iterator[str]:
    if not _is_optional_list(settings, _MOST_SETTINGS):
        yield f"`{place}` must be a list of at most {_MOST_SETTINGS} settings."
        return
    for index, setting in enumerate(map(as_map, as_list(settings))):
        if setting.get("step") not in members:
            yield f"`{place}[{index}].step` must be one of the group's `nodes`."
        if not _SETTING_KEY.fullmatch(as_text(setting.get("key"))):
            yield f"`{place}[{index}].key` must be names joined by dots, like params.top_p."
        yield from _optional_text_faults(f"{place}[{index}]", setting, "label", 40)


def sketch_faults(sketch: Value) -> Iterator[str]:
    if not isinstance(sketch, dict | None) or len(as_map(sketch)) > _MOST_STROKES:
        yield f"`sketch` must be an object of at most {_MOST_STROKES:,} strokes."
    for key, stroke in as_map(sketch).items():
        for wanted in _stroke_wants(key, as_map(stroke)):
            yield f"Stroke {quoted(key)} of `sketch` needs {wanted}."


def _stroke_wants(key: str, stroke: Map) -> Iterator[str]:
    width, points = stroke.get("width"), as_list(stroke.get("points"))
    if not _STROKE_KEY.fullmatch(key):
        yield "a key of 1 to 40 letters, digits, _ or -"
    if stroke.get("tool") not in _TOOLS:
        yield f"a `tool` out of {', '.join(_TOOLS)}"
    if not _is_text(stroke.get("color"), 32):
        yield "a `color` of at most 32 characters"
    if not (is_number(width) and 0 < width <= _WIDEST_STROKE):
        yield f"a `width` above 0 and at most {_WIDEST_STROKE}"
    if len(points) not in range(2, _MOST_POINTS + 1, 2) or not all(map(is_number, points)):
        yield f"`points`: an even count of numbers, from 2 to {_MOST_POINTS:,}"


def _optional_text_faults(place: str, fields: Map, key: str, longest: int) -> Iterator[str]:
    if fields.get(key) is not None and not _is_text(fields[key], longest):
        yield f"`{place}.{key}` must be text of at most {longest} characters."


def _is_text(value: Value, longest: int) -> bool:
    return isinstance(value, str) and length(value) <= longest


def _is_optional_list(value: Value, most: int) -> bool:
    return value is None or (isinstance(value, list) and len(value) <= most)
