"""A package's course: its settings, units and activities (COURSE-3 to COURSE-5)."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.classroom.course.information import public_information
from hornbook_kernel.classroom.course.links import link_name
from hornbook_kernel.classroom.course.opening import Opening
from hornbook_kernel.formats.kinds import PACKAGE_FORMAT
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text
from hornbook_kernel.values.bounds import one_of, optional_text, whole
from hornbook_kernel.values.numbers import LARGEST_EXACT

_ASKED: Final = ("student_id", "email", "participant_id")
_ROLES: Final = ("check", "pretest", "posttest", "survey")


@dataclass(frozen=True, slots=True)
class Activity:
    key: str
    index: int
    """Its place in the package's `course.activities`."""
    title: str
    summary: str | None
    role: str
    unit_ref: str | None
    agent_ref: str | None
    minutes: int | None
    done_when: str
    opening: Opening
    entry: Map
    """As written, with the teacher's settings. It is not for a learner."""

    def kind(self, first_panel: str | None) -> str:
        if self.role == "instruction":
            return first_panel or "chat"
        return "survey" if self.role == "survey" else "test"


@dataclass(frozen=True, slots=True)
class Unit:
    title: str | None
    starts_on: str | None
    ends_on: str | None
    activities: tuple[Activity, ...]


@dataclass(frozen=True, slots=True)
class Course:
    code: str
    title: str
    description: str | None
    audience: str | None
    time_zone: str
    identify: str
    """`browser`, `ask` or `code`."""
    ask: str
    roster_only: bool
    shared_devices: bool
    sections_from: str
    level: str
    daily_messages: int
    """For one learner in one activity. With 0 there is no limit."""
    appearance: Map
    info: Map
    units: tuple[Unit, ...]
    activities: tuple[Activity, ...]


def read_course(document: Value, taken_codes: Container[str] = ()) -> Course | None:
    """Read a package's course, or give None if it has none.

    The package may not have been validated.
    """
    package = as_map(document)
    course = package.get("course")
    if package.get("format") != PACKAGE_FORMAT or not isinstance(course, dict):
        return None
    title = as_text(course.get("title"))
    activities: dict[str, Activity] = {}
    for index, entry in enumerate(as_list(course.get("activities"))):
        if isinstance(entry, dict):
            activity = _activity(entry, index, activities)
            activities[activity.key] = activity
    return Course(
        code=link_name(course.get("code"), title, "course", taken_codes),
        title=title,
        description=optional_text(course, "description"),
        audience=one_of(course.get("audience"), ("children", "teens", "adults")),
        time_zone=optional_text(course, "time_zone") or "UTC",
        identify=one_of(course.get("identify"), ("ask", "code")) or "browser",
        ask=one_of(course.get("identify_ask"), _ASKED) or "name",
        roster_only=course.get("identify_match") == "roster",
        shared_devices=course.get("shared_devices") is True,
        sections_from=one_of(course.get("sections_from"), ("choose", "link", "roster")) or "none",
        level=one_of(course.get("data_level"), ("process", "detailed")) or "minimal",
        daily_messages=whole(course.get("learner_daily_messages"), 1, LARGEST_EXACT) or 0,
        appearance=as_map(course.get("appearance")),
        info=public_information(course.get("info")),
        units=_units(course, tuple(activities.values())),
        activities=tuple(activities.values()),
    )


def _activity(entry: Map, index: int, taken: Container[str]) -> Activity:
    title = as_text(entry.get("title"))
    return Activity(
        key=link_name(entry.get("key"), title, "activity", taken),
        index=index,
        title=title,
        summary=optional_text(entry, "summary"),
        role=one_of(entry.get("role"), _ROLES) or "instruction",
        unit_ref=optional_text(entry, "unit_ref"),
        agent_ref=optional_text(entry, "agent_ref"),
        minutes=whole(entry.get("minutes"), 1, LARGEST_EXACT),
        done_when=one_of(entry.get("done_when"), ("opened", "self")) or "auto",
        opening=Opening.read(entry),
        entry=entry,
    )


def _units(course: Map, activities: tuple[Activity, ...]) -> tuple[Unit, ...]:
    listed: dict[str | None, Map] = {}
    for unit in map(as_map, as_list(course.get("units"))):
        listed.setdefault(as_text(unit.get("ref")), unit)
    listed[None] = {}
    held: dict[str | None, list[Activity]] = {ref: [] for ref in listed}
    for activity in activities:
        held.get(activity.unit_ref, held[None]).append(activity)
    return tuple(
        Unit(
            optional_text(unit, "title"),
            optional_text(unit, "starts_on"),
            optional_text(unit, "ends_on"),
            tuple(own),
        )
        for ref, unit in listed.items()
        if (own := held[ref])
    )
