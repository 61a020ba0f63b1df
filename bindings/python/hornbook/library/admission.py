"""Who gets into a course, and when. Going back to other content must not change that."""

import copy
from typing import Any, Final

from hornbook_kernel.course import read_course
from hornbook_kernel.values import Map, as_list, as_map

_OF_A_COURSE: Final = (
    *("code", "identify", "identify_ask", "identify_match", "shared_devices", "sections_from"),
    "data_level",
)
_OF_AN_ACTIVITY: Final = ("release", "opens_at", "closes_at")


def with_admission_of(current: Map, document: Map) -> Map:
    """A copy of the document with the current one's address, sign-in, openings and chat pages."""
    document = copy.deepcopy(document)
    if current.get("course") and document.get("course"):
        _carry(as_map(current["course"]), as_map(document["course"]), _OF_A_COURSE)
    before = activities_by_key(current)
    for key, activity in activities_by_key(document).items():
        if key in before:
            _carry(before[key], activity, _OF_AN_ACTIVITY)
    agents = _agents(current)
    for ref, agent in _agents(document).items():
        if page := as_map(agent.get("chat_page")):
            was = as_map(agents.get(ref, {}).get("chat_page"))
            page["status"] = was.get("status", "active") if was else "paused"
    return document


def activities_by_key(document: Map) -> dict[str, Map]:
    """The document's own objects."""
    course = read_course(document)
    listed = as_list(as_map(document.get("course")).get("activities"))
    return {each.key: as_map(listed[each.index]) for each in course.activities} if course else {}


def _agents(document: Map) -> dict[Any, Map]:
    entries = map(as_map, as_list(document.get("agents")))
    return {None: document} | {entry.get("ref"): entry for entry in entries}


def _carry(source: Map, target: Map, keys: tuple[str, ...]) -> None:
    for key in keys:
        if key in source:
            target[key] = source[key]
        else:
            target.pop(key, None)
