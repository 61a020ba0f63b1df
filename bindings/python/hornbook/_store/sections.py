"""A course's sections: groups of learners, with their own teaching settings and openings."""

import secrets
from dataclasses import dataclass
from typing import Final

from sqlalchemy import Connection, func, select

from hornbook._store.statements import Statement, named
from hornbook._store.tables import learners, lock_name, sections
from hornbook_kernel.classroom.course import Opening, clean_entry, entry_key
from hornbook_kernel.classroom.course.links import slug
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.teaching.settings import SECTION_ID
from hornbook_kernel.values import Map, cut

_MOST_SECTIONS: Final = 60
_LONGEST_NAME: Final = 80
_LONGEST_STEM: Final = 21
"""With `-60` after it, a key has 24 characters."""

_IN_COURSE: Final = Statement(
    select(sections.c.id, sections.c.key, sections.c.name, sections.c.openings)
    .filter_by(**named("course"))
    .order_by(sections.c.position)
)


@dataclass(frozen=True)
class Section:
    id: str
    key: str
    """Its name in a link. A new name does not change it."""
    name: str
    openings: dict[str, Map]
    """By an activity's key, the `release`, `opens_at` and `closes_at` that replace its own."""


def list_in_course(db: Connection, course: str) -> list[Section]:
    return [Section(*row) for row in _IN_COURSE.rows(db, course=course)]


def get(db: Connection, course: str, id: str) -> Section:
    for section in list_in_course(db, course):
        if section.id == id:
            return section
    raise HornbookError("section_not_found", "The course has no such section.", 404)


def get_or_create(db: Connection, course: str, name: str) -> Section:
    """The section of this name, which is made if there is none."""
    lock_name(db, course)
    return _with_name(list_in_course(db, course), _name(name)) or add(db, course, name)


def add(db: Connection, course: str, name: str, id: str | None = None) -> Section:
    """`id` is one that a package's teaching settings already use."""
    lock_name(db, course)
    others, name = list_in_course(db, course), _name(name)
    _refuse_twin(others, name)
    if len(others) >= _MOST_SECTIONS:
        raise _invalid(f"A course has at most {_MOST_SECTIONS} sections.")
    if id is not None and (not SECTION_ID.fullmatch(id) or any(id == each.id for each in others)):
        raise _invalid("A section's id starts with sec_, and is no other section's.")
    key = slug(name, "section", {each.key for each in others}, _LONGEST_STEM)
    section = Section(id or f"sec_{secrets.token_hex(12)}", key, name, {})
    last = db.scalar(select(func.max(sections.c.position)).where(sections.c.course == course))
    db.execute(sections.insert(), vars(section) | {"course": course, "position": (last or 0) + 1})
    return section


def rename(db: Connection, course: str, id: str, name: str) -> None:
    lock_name(db, course)
    _refuse_twin([each for each in list_in_course(db, course) if each.id != id], _name(name))
    _change(db, course, get(db, course, id), name=_name(name))


def remove(db: Connection, course: str, id: str) -> None:
    """Its learners are left with no section."""
    lock_name(db, course)
    db.execute(sections.delete().filter_by(course=course, id=get(db, course, id).id))
    db.execute(learners.update().filter_by(course=course, section=id).values(section=None))


def set_opening(db: Connection, course: str, id: str, activity: str, opening: Map | None) -> None:
    """With `None`, the section follows the activity again."""
    lock_name(db, course)
    section = get(db, course, id)
    openings = {key: each for key, each in section.openings.items() if key != activity}
    if opening is not None:
        read = Opening.read(opening)
        openings[activity] = {"release": read.release, **read.times()}
    _change(db, course, section, openings=openings)


def _change(db: Connection, course: str, section: Section, **values: object) -> None:
    db.execute(sections.update().filter_by(course=course, id=section.id).values(**values))


def _name(typed: str) -> str:
    if name := cut(clean_entry(typed), _LONGEST_NAME).rstrip():
        return name
    raise _invalid("A section needs a name.")


def _with_name(among: list[Section], name: str) -> Section | None:
    return next((each for each in among if entry_key(each.name) == entry_key(name)), None)


def _refuse_twin(others: list[Section], name: str) -> None:
    if _with_name(others, name):
        raise _invalid(f"There is already a section named {name}.")


def _invalid(message: str) -> HornbookError:
    return HornbookError("invalid_section", message, 400)
