"""A course's `home`: who is there, and each activity's state and progress for them."""

from sqlalchemy import Connection

from hornbook._store import work
from hornbook._store.sections import Section
from hornbook.server.learner import identity
from hornbook.server.learner.activity_session import opening_for, section_of, state_for
from hornbook.server.learner.site import ServedActivity
from hornbook.server.learner.visits import LearnerVisit
from hornbook_kernel.values import Map, Value


def course_fields(visit: LearnerVisit) -> Map:
    course = visit.course.course
    same = ("title", "description", "audience", "shared_devices", "ask", "sections_from", "level")
    return {
        **{name: getattr(course, name) for name in same},
        "time_zone": course.time_zone,
        "info": course.info,
        "preview": visit.is_try_out,
        "link_param": None,
        "return_url": None,
        "keep_recordings": False,
    }


def home(db: Connection, visit: LearnerVisit) -> Map:
    course = course_fields(visit) | {"identify": identity.joining_method(db, visit)}
    answer: Map = {"object": "course.home", "course": course, "study": None}
    is_new = identity.is_newcomer(db, visit)
    if (learner := identity.find_or_create_learner(db, visit)) is None:
        return answer | {"learner": None, "needs": "join"}
    section = section_of(db, learner)
    answer["learner"] = identity.learner_view(visit, learner) | {
        "section": section.name if section else None,
        "is_new": is_new,
    }
    if offered := identity.list_section_choices(db, visit, learner):
        names: list[Value] = [{"key": each.key, "name": each.name} for each in offered]
        return answer | {"needs": "section", "sections": names}
    served = visit.course
    progress = work.progress(db, served.course.code, learner.id).get(learner.id, {})
    units: list[Value] = []
    for unit in served.course.units:
        activities = (served.activities[each.key] for each in unit.activities)
        cards = [_card(visit, each, section, progress) for each in activities]
        if shown := [card for card in cards if card["state"] != "hidden"]:
            dates = {"starts_on": unit.starts_on, "ends_on": unit.ends_on}
            units.append({"title": unit.title, **dates, "activities": [*shown]})
    return answer | {"needs": None, "units": units}


def _card(
    visit: LearnerVisit, served: ServedActivity, section: Section | None, progress: dict[str, str]
) -> Map:
    activity, panels = served.activity, served.workspace.panels
    return {
        **{name: getattr(activity, name) for name in ("key", "title", "summary", "role")},
        "kind": activity.kind(panels[0].type if panels else None),
        "minutes": activity.minutes,
        "state": state_for(visit, activity, section),
        **opening_for(activity, section).times(),
        "progress": progress.get(activity.key, "new"),
    }
