"""A course's learners, and the teacher's changes to them. A name is kept here and nowhere else."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Final

from sqlalchemy import ColumnElement, Connection, func, select

from hornbook._io.clock import now
from hornbook._store import retention, sections
from hornbook._store.statements import Statement, insert, named
from hornbook._store.tables import learners, lock_name, visitors
from hornbook_kernel.classroom.course.class_list import KnownLearner, ListRow, id_key, match_rows
from hornbook_kernel.classroom.course.entries import (
    CODE_ALPHABET,
    CODE_LENGTH,
    clean_code,
    clean_entry,
)
from hornbook_kernel.classroom.course.names import find_namesakes, is_same_name
from hornbook_kernel.errors import HornbookError

MOST_LEARNERS: Final = 5000

_ID: Final = re.compile(r"lrn_[0-9a-f]{24}")


@dataclass(frozen=True)
class Learner:
    id: str
    course: str
    code: str
    name: str | None
    section: str | None
    listed: bool
    trying: bool
    """Whether it is the teacher, trying the course out."""
    created_at: int
    last_seen_at: int | None
    student_id: str | None = None
    """The school's own number for them, which tells two of one name apart."""


_COLUMNS: Final = [learners.c.learner, *(learners.c[field.name] for field in fields(Learner)[1:])]
_COUNTED: Final = ~learners.c.trying
_LOCK: Final = Statement(select(*_COLUMNS).filter_by(**named("learner")).with_for_update())
_FIND_LISTED: Final = Statement(
    select(learners.c.learner).filter_by(**named("course"), listed=True).limit(1)
)
_WITH_CODE: Final = Statement(select(*_COLUMNS).filter_by(**named("course", "code")))
_COUNT: Final = Statement(
    select(func.count()).select_from(learners).filter_by(**named("course")).where(_COUNTED)
)
_NOTE_SEEN: Final = Statement(
    learners.update().filter_by(**named("learner")).values(named("last_seen_at", "at"))
)


def list_in_course(db: Connection, course: str) -> list[Learner]:
    return _where(db, learners.c.course == course, _COUNTED)


def has_list(db: Connection, course: str) -> bool:
    return _FIND_LISTED.value(db, course=course) is not None


def get(db: Connection, course: str, id: str) -> Learner:
    if _ID.fullmatch(id) and (learner := get_locked(db, id)) and learner.course == course:
        return learner
    raise HornbookError("learner_not_found", "The course has no such learner.", 404)


def get_locked(db: Connection, id: str) -> Learner | None:
    """The learner, whom no other transaction can work for or forget until this one ends."""
    rows = _LOCK.rows(db, learner=id)
    return Learner(*rows[0]) if rows else None


def note_seen(db: Connection, id: str) -> None:
    _NOTE_SEEN.run(db, learner=id, last_seen_at=now(), at=now())


def with_code(db: Connection, course: str, typed: str) -> Learner | None:
    rows = _WITH_CODE.rows(db, course=course, code=clean_code(typed))
    return Learner(*rows[0]) if rows else None


def find_by_code_or_id(db: Connection, code_or_id: str) -> list[Learner]:
    """In any course."""
    c = learners.c
    return _where(db, (c.code == clean_code(code_or_id)) | (c.learner == code_or_id))


def find_by_name(db: Connection, course: str, name: str) -> list[Learner]:
    """Those whom a typed name may mean."""
    known = _where(db, learners.c.course == course, learners.c.name.is_not(None))
    return [known[at] for at in find_namesakes(name, [(e.name or "", e.listed) for e in known])]


def other_courses_naming(db: Connection, learner: Learner) -> list[str]:
    """The codes of the other courses that have someone of this learner's name."""
    c = learners.c
    rows = db.execute(select(c.course, c.name).where(c.course != learner.course, c.name != ""))
    own = learner.name
    return sorted({row.course for row in rows if own and is_same_name(own, row.name)})


def create(
    db: Connection,
    course: str,
    name: str | None = None,
    *,
    section: str | None = None,
    listed: bool = False,
    trying: bool = False,
    student_id: str | None = None,
) -> Learner:
    lock_name(db, course)
    if not trying and _COUNT.value(db, course=course) >= MOST_LEARNERS:
        message = f"This course is full: it holds {MOST_LEARNERS:,} learners."
        raise HornbookError("course_full", message, 409)
    id, code = f"lrn_{secrets.token_hex(12)}", _unused_code(db, course)
    learner = Learner(id, course, code, name, section, listed, trying, now(), None, student_id)
    row = {
        column.name: value for column, value in zip(_COLUMNS, vars(learner).values(), strict=True)
    }
    insert(db, learners, row | {"at": now()})
    return learner


def match_list(db: Connection, course: str, rows: Sequence[ListRow]) -> list[Learner | None]:
    """For each row of a class list, the learner whom it names, or None if they are new."""
    known = list_in_course(db, course)
    names = {each.id: each.name for each in sections.list_in_course(db, course)}
    as_rows = [
        KnownLearner(ListRow(e.name or "", names.get(e.section or ""), e.student_id), e.listed)
        for e in known
    ]
    return [None if at is None else known[at] for at in match_rows(rows, as_rows)]


def add_to_list(db: Connection, course: str, rows: Sequence[ListRow]) -> dict[str, int]:
    """Someone who is here already keeps their code, and is listed."""
    lock_name(db, course)
    counts = {"added": 0, "moved": 0, "known": 0}
    section_ids: dict[str | None, str | None] = {None: None, "": None}
    for row, known in zip(rows, match_list(db, course, rows), strict=True):
        name = _required(row.name)
        if row.section and row.section not in section_ids:
            section_ids[row.section] = sections.get_or_create(db, course, row.section).id
        section = section_ids[row.section]
        if known is None:
            create(db, course, name, section=section, listed=True, student_id=row.student_id)
            counts["added"] += 1
        else:
            student_id = known.student_id or row.student_id
            change(
                db, known.id, listed=True, section=section or known.section, student_id=student_id
            )
            counts["moved" if section not in (None, known.section) else "known"] += 1
    return counts


def new_code(db: Connection, course: str, id: str) -> Learner:
    """The old code stops working, and so do the browsers that used it."""
    lock_name(db, course)
    change(db, get(db, course, id).id, code=_unused_code(db, course))
    db.execute(visitors.delete().where(visitors.c.learner == id, visitors.c.id.like("browser:%")))
    return get(db, course, id)


def rename(db: Connection, course: str, id: str, name: str) -> None:
    change(db, get(db, course, id).id, name=_required(name))


def set_student_id(db: Connection, course: str, id: str, typed: str) -> None:
    lock_name(db, course)
    others = (each for each in list_in_course(db, course) if each.id != id)
    if (key := id_key(typed)) and any(id_key(each.student_id) == key for each in others):
        raise HornbookError("invalid_entry", "Another learner has that student ID.", 400)
    change(db, get(db, course, id).id, student_id=clean_entry(typed) or None)


def set_section(db: Connection, course: str, id: str, section: str | None) -> None:
    kept = section and sections.get(db, course, section).id
    change(db, get(db, course, id).id, section=kept or None)


def remove_from_list(db: Connection, course: str, id: str) -> None:
    """Their name goes and their work stays. Of someone who never came, nothing stays."""
    if get(db, course, id).last_seen_at is None:
        retention.forget(db, id)
    else:
        change(db, id, listed=False, name=None, student_id=None)


def change(db: Connection, id: str, **values: object) -> None:
    db.execute(learners.update().filter_by(learner=id).values(**values))


def _where(db: Connection, *conditions: ColumnElement[bool]) -> list[Learner]:
    query = select(*_COLUMNS).where(*conditions).order_by(learners.c.created_at, learners.c.name)
    return [Learner(*row) for row in db.execute(query)]


def _required(typed: str) -> str:
    if name := clean_entry(typed):
        return name
    raise HornbookError("invalid_entry", "A learner's name cannot be blank.", 400)


def _unused_code(db: Connection, course: str) -> str:
    while True:
        code = "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))
        if not with_code(db, course, code):
            return code
