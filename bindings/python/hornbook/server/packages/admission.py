"""Who gets into a course, and when. Going back to other content must not change that."""

import copy
from typing import Final

from hornbook_kernel.classroom.course import read_course
from hornbook_kernel.values import Map, as_list, as_map, as_text

_OF_A_COURSE: Final = (
    *("code", "identify", "identify_ask", "identify_match", "shared_devices", "sections_from"),
    *("data_level", "time_zone"),
)
_OF_AN_ACTIVITY: Final = ("release", "opens_at", "closes_at")


def copy_admission(current: Map, document: Map, before: Map | None = None) -> Map:
    """A copy of the document with the current one's address, sign-in, times and chat pages.

    `before` is an earlier text of the document. What its author has changed since then stands.
    """
    document = copy.deepcopy(document)
    if before is None:
        for page in _chat_pages(document).values():
            page["status"] = "paused"
        _keep_chat_pages(current, document)
    for parts_of, keys in _ADMISSION:
        sources, earlier = parts_of(current), parts_of(document if before is None else before)
        for name, part in parts_of(document).items():
            for key in keys if name in sources and name in earlier else ():
                if earlier[name].get(key) != part.get(key):
                    continue
                if key in sources[name]:
                    part[key] = sources[name][key]
                elif key != "time_zone":
                    part.pop(key, None)
    return document


def activities_by_key(document: Map) -> dict[str, Map]:
    """The document's own objects."""
    course = read_course(document)
    listed = as_list(as_map(document.get("course")).get("activities"))
    return {each.key: as_map(listed[each.index]) for each in course.activities} if course else {}


def _course(document: Map) -> dict[str, Map]:
    return {"": course} if (course := as_map(document.get("course"))) else {}


def _keep_chat_pages(current: Map, document: Map) -> None:
    """A link that was handed out goes on working, though the document has no page for it."""
    agents = _agents(document)
    for ref, page in _chat_pages(current).items():
        if ref in agents and not agents[ref].get("chat_page"):
            agents[ref]["chat_page"] = copy.deepcopy(page)


def _agents(document: Map) -> dict[str, Map]:
    agents = (document, *map(as_map, as_list(document.get("agents"))))
    return {as_text(agent.get("ref")): agent for agent in agents}


def _chat_pages(document: Map) -> dict[str, Map]:
    pages = {ref: as_map(agent.get("chat_page")) for ref, agent in _agents(document).items()}
    return {ref: page for ref, page in pages.items() if page}


_ADMISSION: Final = (
    (_course, _OF_A_COURSE),
    (activities_by_key, _OF_AN_ACTIVITY),
    (_chat_pages, ("status",)),
)
