"""Bringing learners' stored answers into line with a package's next version."""

from functools import partial

from sqlalchemy import Connection

from hornbook._store import answers
from hornbook_kernel.classroom.course import read_course
from hornbook_kernel.classroom.questions import Item
from hornbook_kernel.classroom.questions.revising import revise_event
from hornbook_kernel.classroom.workspace import read_workspace
from hornbook_kernel.classroom.workspace.panels import course_locale
from hornbook_kernel.values import Map, as_text

_Items = dict[tuple[str, str], Item]
"""By a panel's id and an item's."""


def follow_file(db: Connection, code: str, document: Map) -> None:
    """Revise a course's answers if its file is no longer what they were marked against."""
    before = answers.swap_marked_against(db, code, document)
    if before is not None and before != document:
        revise_answers(db, code, before, document)


def revise_answers(db: Connection, code: str, before: Map, after: Map) -> None:
    """Run this in the transaction that saves `after`."""
    locale = course_locale(after)
    old, new = _items_by_activity(before), _items_by_activity(after)
    for key in old.keys() | new.keys():
        if (was := old.get(key, {})) != (now := new.get(key, {})):
            answers.revise(db, f"{code}/{key}", partial(_revise, was, now, locale))


def _revise(before: _Items, after: _Items, locale: str, event: Map) -> Map:
    key = (as_text(event.get("panel")), as_text(event.get("item")))
    was, now = before.get(key), after.get(key)
    return event if was == now else revise_event(event, was, now, locale)


def _items_by_activity(package: Map) -> dict[str, _Items]:
    course = read_course(package)
    return {
        activity.key: {
            (panel.id, item.id): item
            for panel in read_workspace(activity.entry, package).panels
            if panel.quiz
            for item in panel.quiz.items
        }
        for activity in (course.activities if course else ())
    }
