"""What a learner has in an activity besides events: progress, drafts, ticks and notes.

Each part is one JSON value. Lock the learner (`learners.get_locked`) from reading a part until it
is written.
"""

from typing import Final

from sqlalchemy import Connection, select

from hornbook._io.clock import now
from hornbook._store.statements import Statement, insert_or_replace, named
from hornbook._store.tables import learners, work
from hornbook_kernel.values import Map, Value

_READ: Final = Statement(select(work.c.content).filter_by(**named("learner", "place", "part")))
_PROGRESS: Final = select(work.c.learner, work.c.place, work.c.content).filter_by(part="progress")
_OWN_PROGRESS: Final = Statement(_PROGRESS.filter_by(**named("learner")))
_COUNTED: Final = select(learners.c.learner).filter_by(**named("course"), trying=False)
_PROGRESS_OF_CLASS: Final = Statement(_PROGRESS.where(work.c.learner.in_(_COUNTED)))


def read(db: Connection, place: str, learner: str, part: str) -> Value:
    """`None` if there is none."""
    content: Value = _READ.value(db, learner=learner, place=place, part=part)
    return content


def write(db: Connection, place: str, learner: str, part: str, content: Value) -> None:
    row = {"learner": learner, "place": place, "part": part, "content": content, "at": now()}
    insert_or_replace(db, work, row)


def drafts(db: Connection, place: str, learner: str) -> Map:
    return _by_panel(db, place, learner, "draft:")


def handed_in(db: Connection, place: str, learner: str) -> Map:
    """Each panel's handed-in versions, oldest first."""
    return _by_panel(db, place, learner, "handed_in:")


def ticks(db: Connection, place: str, learner: str) -> Map:
    """The criteria of each panel's rubric that are ticked, by their places in it."""
    return _by_panel(db, place, learner, "ticks:")


def notes(db: Connection, place: str, learner: str) -> Map:
    return _by_panel(db, place, learner, "notes:")


def progress(db: Connection, course: str, learner: str | None = None) -> dict[str, dict[str, str]]:
    """For each learner who has begun anything, `started` or `done` by the activity's key."""
    if learner is None:
        rows = _PROGRESS_OF_CLASS.rows(db, course=course)
    else:
        rows = _OWN_PROGRESS.rows(db, learner=learner)
    found: dict[str, dict[str, str]] = {}
    for whose, place, content in rows:
        state = "done" if content.get("done_at") else "started"
        found.setdefault(whose, {})[place.partition("/")[2]] = state
    return found


def _by_panel(db: Connection, place: str, learner: str, prefix: str) -> Map:
    own = select(work).filter_by(learner=learner, place=place).where(work.c.part.startswith(prefix))
    return {row.part.removeprefix(prefix): row.content for row in db.execute(own)}
