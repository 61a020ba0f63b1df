"""Who gets into a course, and when. Going back to other content must not change that."""

import copy
from typing import Final

from hornbook_kernel.classroom.course import read_course
from hornbook_kernel.values import Map, as_list, as_map, as_text

_OF_A_COURSE: Final = (
    *("code", "identify", "identify_ask", "identify_match", "shared_devices", "sections_from"),
    "data_level",
)
_OF_AN_ACTIVITY: Final = ("release", "opens_at", "closes_at")


def copy_admission(current: Map, document: Map, before: Map | None = None) -> Map:
    """A copy of the document with the current one's address, sign-in, openings and chat pages.

    `before` is an earlier text of the document. What its author has changed since then stands.
    """
    document = copy.deepcopy(document)
    if before is None:
        for page in _chat_pages(document).values():
            page["status"] = "paused"
    for parts_of, keys in _ADMISSION:
        sources, earlier = parts_of(current), parts_of(document if before is None else before)
        for name, part in parts_of(document).items():
            for key in keys if name in sources and name in earlier else ():
                if earlier[name].get(key) != part.get(key):
                    continue
                if key in sources[name]:
                    part[key] = sources[name][key]
                else:
                    part.pop(key, None)
    return document


def activities_by_key(document: Map) -> dict[str, Map]:
    """The document's own objects."""
    course = read_course(document)
    listed = as_list(as_map(document.get("course")).get("activities"))
    return {each.key: as_map(listed[each.index]) for each in course.activities} if course else {}


def _course(document: Map) -> dict[str, Map]:
    return {"": course} if (course := as_map(document.get("course"))) else {}


def _chat_pages(document: Map) -> dict[str, Map]:
    agents = (document, *map(as_map, as_list(document.get("agents"))))
    pages = {as_text(agent.get("ref")): as_map(agent.get("chat_page")) for agent in agents}
    return {ref: page for ref, page in pages.items() if page}


_ADMISSION: Final = (
    (_course, _OF_A_COURSE),
    (activities_by_key, _OF_AN_ACTIVITY),
    (_chat_pages, ("status",)),
)
