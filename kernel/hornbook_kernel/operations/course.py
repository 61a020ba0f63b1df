"""`course`: whichever of a course's decisions the input asks for (spec/course.md)."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Final

from hornbook_kernel.classroom.course import (
    Activity,
    ChatPage,
    Opening,
    read_chat_page,
    read_course,
)
from hornbook_kernel.classroom.course.chat_page import activity_chat
from hornbook_kernel.classroom.course.class_list import KnownLearner, ListRow, match_rows
from hornbook_kernel.classroom.course.entries import (
    Namesake,
    admit,
    clean_code,
    clean_entry,
    entry_key,
    shown_code,
)
from hornbook_kernel.classroom.course.findings import findings
from hornbook_kernel.classroom.course.links import new_course_code
from hornbook_kernel.classroom.course.names import find_namesakes, name_order
from hornbook_kernel.classroom.course.signals import clean_after, clean_signals
from hornbook_kernel.classroom.course.stages import stage_of
from hornbook_kernel.errors import bad_request
from hornbook_kernel.events import Event, StepStarted, ToolsFinished, ToolStarted
from hornbook_kernel.values import Fields, Map, Value, as_list, as_map, as_text

_SETTINGS: Final = (
    *("code", "title", "description", "audience", "time_zone", "identify", "ask", "roster_only"),
    *("shared_devices", "sections_from", "level", "daily_messages", "appearance", "info"),
)


def perform(fields: Fields) -> Map:
    for key, decide in _DECISIONS.items():
        if key in fields:
            return decide(fields)
    raise bad_request(f"`input` must have one of {', '.join(_DECISIONS)}.")


def _course(fields: Fields) -> Map:
    course = read_course(fields.value("package"), fields.texts("taken_codes"))
    if course is None:
        return {"course": None}
    units: list[Value] = [
        {name: getattr(unit, name) for name in ("title", "starts_on", "ends_on")}
        | {"activities": [activity.key for activity in unit.activities]}
        for unit in course.units
    ]
    return {
        "course": {name: getattr(course, name) for name in _SETTINGS},
        "activities": [_activity(each) for each in course.activities],
        "units": units,
    }


def _activity(activity: Activity) -> Map:
    panels = as_list(as_map(activity.entry.get("workspace")).get("panels"))
    first = as_text(as_map(panels[0]).get("type")) if panels else None
    names = ("key", "title", "summary", "role", "agent_ref", "minutes", "done_when")
    return {name: getattr(activity, name) for name in names} | {"kind": activity.kind(first)}


def _state(fields: Fields) -> Map:
    opening = Opening.read(fields.map("section", fields.map("opening")))
    return {"state": opening.state(fields.time("now")), **opening.times()}


def _chat(fields: Fields) -> Map:
    page: ChatPage | None
    if "activity" in fields:
        own = (fields.map("activity"), fields.map("appearance", {}))
        page = activity_chat(fields.map("agent"), *own, fields.whole("daily_messages", 0))
    else:
        page = read_chat_page(fields.value("agent"))
    if page is None:
        return {"page": None}
    return {"page": asdict(page), "allowed": page.allows(fields.text("origin", ""))}


def _code(fields: Fields) -> Map:
    code = clean_code(fields.value("code"))
    return {"code": code, "shown": shown_code(code)}


def _entry(fields: Fields) -> Map:
    entry = clean_entry(fields.value("entry"))
    result: Map = {"entry": entry, "key": entry_key(entry)}
    if "learners" in fields:
        named = [(each.text("name"), each.flag("listed")) for each in fields.each("learners")]
        result["found"] = [*find_namesakes(entry, named)]
    if "namesakes" in fields:
        namesakes = [
            Namesake(each.flag("listed"), each.flag("has_come"), each.flag("is_this_browser"))
            for each in fields.each("namesakes")
        ]
        match = admit(entry, namesakes, fields.flag("roster_only"), fields.flag("confirm_new"))
        result["admitted"] = "new" if match is None else match
    return result


def _class_list(fields: Fields) -> Map:
    def row(given: Fields) -> ListRow:
        return ListRow(
            given.text("name"), given.text("section", None), given.text("student_id", None)
        )

    known = [KnownLearner(row(each), each.flag("listed")) for each in fields.each("learners")]
    return {"matches": [*match_rows([row(each) for each in fields.each("rows")], known)]}


def _new_code(fields: Fields) -> Map:
    course, taken = fields.map("new_course"), fields.texts("taken_codes")
    return {"code": new_course_code(course.get("code"), as_text(course.get("title")), taken)}


def _stages(fields: Fields) -> Map:
    def event(given: Fields) -> Event:
        if given.text("kind") == "step_started":
            return StepStarted("", given.text("type"))
        if given.text("kind") == "tool_started":
            return ToolStarted("", given.text("tool"))
        return ToolsFinished("") if given.text("kind") == "tools_finished" else Event()

    return {"stages": [stage_of(event(each)) for each in fields.each("events")]}


_DECISIONS: Final[dict[str, Callable[[Fields], Map]]] = {
    "package": _course,
    "opening": _state,
    "agent": _chat,
    "code": _code,
    "entry": _entry,
    "signals": lambda f: {"signals": clean_signals(f.value("signals"), f.text("level", "minimal"))},
    "after": lambda f: {"after": clean_after(f.value("after"), f.text("level", "minimal"))},
    "events": _stages,
    "data": lambda fields: findings(fields.value("data")),
    "names": lambda fields: {"names": [*sorted(fields.texts("names"), key=name_order)]},
    "rows": _class_list,
    "new_course": _new_code,
}
