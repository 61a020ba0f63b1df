"""Learners' answers and hints, read and revised without loading their conversations."""

from collections.abc import Callable, Sequence

from sqlalchemy import ColumnElement, Connection, Text, bindparam, func, or_, select, type_coerce

from hornbook._store.library_tables import marked_courses
from hornbook._store.tables import evidence, learners, lock_name
from hornbook_kernel.classroom.questions.progress import ANSWERED, HINTED
from hornbook_kernel.values import Map

_PIECES_AT_A_TIME = 500


def read(db: Connection, place: str, whose: Sequence[str]) -> dict[str, list[Map]]:
    """Each learner's answers and hints in an activity, oldest first."""
    c = evidence.c
    query = select(c.id, c.learner, c.content).where(c.learner.in_(whose), *_holds_answers(place))
    found: dict[str, list[Map]] = {}
    # Sorted here, since a database that is asked to sort may walk the whole activity in order.
    for row in sorted(db.execute(query), key=lambda row: row.id):
        found.setdefault(row.learner, []).extend(
            filter(_is_about_a_question, row.content["events"])
        )
    return found


def latest_turns(db: Connection, place: str, whose: Sequence[str]) -> dict[str, Map]:
    """Each learner's latest turn in an activity. A turn is stored after its run."""
    c = evidence.c
    own = (c.learner.in_(whose), c.activity == place, c.run.is_not(None))
    latest = select(func.max(c.id)).where(*own).group_by(c.learner)
    rows = db.execute(select(c.learner, c.content).where(c.id.in_(latest), c.kind == "record"))
    return {row.learner: row.content["turns"][0] for row in rows}


def revise(db: Connection, place: str, change: Callable[[Map], Map]) -> None:
    """Store each answer and hint of an activity as `change` gives it."""
    c = evidence.c
    in_course = select(learners.c.learner).filter_by(course=place.partition("/")[0])
    ids = db.scalars(select(c.id).where(c.learner.in_(in_course), *_holds_answers(place))).all()
    update = (
        evidence.update().where(c.id == bindparam("piece")).values(content=bindparam("revised"))
    )
    for start in range(0, len(ids), _PIECES_AT_A_TIME):
        some, changed = ids[start : start + _PIECES_AT_A_TIME], []
        for id, piece in db.execute(select(c.id, c.content).where(c.id.in_(some))).all():
            events = [change(e) if _is_about_a_question(e) else e for e in piece["events"]]
            if events != piece["events"]:
                changed.append({"piece": id, "revised": piece | {"events": events}})
        if changed:
            db.execute(update, changed)


def swap_marked_against(db: Connection, course: str, document: Map) -> Map | None:
    """Note the package that a course's answers are marked against, and give the one before."""
    lock_name(db, course)
    before: Map | None = db.scalar(select(marked_courses.c.document).filter_by(code=course))
    if before != document:
        db.execute(marked_courses.delete().filter_by(code=course))
        db.execute(marked_courses.insert(), {"code": course, "document": document})
    return before


def _holds_answers(place: str) -> list[ColumnElement[bool]]:
    c, text = evidence.c, type_coerce(evidence.c.content, Text)
    kinds = or_(*(text.contains(f'"type":"{kind}"') for kind in (ANSWERED, HINTED)))
    return [c.activity == place, c.run.is_(None), c.origin != "gateway", kinds]


def _is_about_a_question(event: Map) -> bool:
    return event.get("type") in (ANSWERED, HINTED)
