"""A stretch of one activity's history that is short enough to read while a teacher waits.

Periods follow one another with no gap, so each stored row is in exactly one of them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Final

from sqlalchemy import ColumnElement, Connection, Row, func, select

from hornbook._store.evidence import IS_COUNTED, Evidence, read_batch
from hornbook._store.tables import IS_COUNTED_RUN, evidence

MOST_TURNS: Final = 2000
MOST_ROWS: Final = 8000
"""A turn is two rows, and each answer or batch of events is one."""
MOST_LEARNERS: Final = 200
"""This applies only to a history that has to be divided anyway."""

_ROWS_A_STEP: Final = 250
_c: Final = evidence.c


@dataclass(frozen=True)
class Period:
    activity: str | None
    first: int
    last: int
    """The ids of its first and last rows."""
    began: int | None
    ended: int | None
    turns_in_all: int
    """In the activity's whole history."""
    earlier: int | None
    """What to give as `last` for the period before this one, if there is one."""
    is_latest: bool


def find_period(db: Connection, activity: str | None, last: int | None) -> Period:
    """Give the period that ends with this row, or else the latest."""
    query = select(_c.id, _c.kind, _c.learner, _c.at).where(*_of(activity)).order_by(_c.id.desc())
    later = None if last is None else db.scalar(query.where(_c.id > last).limit(1))
    query = query if last is None else query.where(_c.id <= last)
    rows = db.execute(query.limit(MOST_ROWS + 1)).all()
    own = rows[: _length(rows)]
    return Period(
        activity,
        first=own[-1].id if own else 1,
        last=own[0].id if own else 0,
        began=min((row.at for row in own), default=None),
        ended=max((row.at for row in own), default=None),
        turns_in_all=_count_turns(db, activity),
        earlier=rows[len(own)].id if rows[len(own) :] else None,
        is_latest=later is None,
    )


def whole_history(db: Connection, activity: str | None) -> Period:
    latest = db.scalar(select(_c.id).where(*_of(activity)).order_by(_c.id.desc()).limit(1))
    return Period(activity, 1, latest or 0, None, None, _count_turns(db, activity), None, True)


def read_step(db: Connection, period: Period, first: int, take: Callable[[Evidence], None]) -> int:
    """Give `take` a few hundred rows, from `first` on. Gives the id at which to go on."""
    wanted = (*_of(period.activity), _c.id.between(first, period.last))
    count = 0
    for id, item in read_batch(db, _ROWS_A_STEP, *wanted):
        take(item)
        count, first = count + 1, id + 1
    return first if count == _ROWS_A_STEP else period.last + 1


def _length(rows: Sequence[Row[*tuple[Any, ...]]]) -> int:
    """How many of these rows, which are newest first, make a period."""
    if len(rows) <= MOST_ROWS and sum(row.kind == "run" for row in rows) <= MOST_TURNS:
        return len(rows)
    turns, learners = 0, set()
    for count, row in enumerate(rows):
        learners.add(row.learner)
        if turns == MOST_TURNS or len(learners) > MOST_LEARNERS:
            return count
        turns += row.kind == "run"
    return MOST_ROWS


def _count_turns(db: Connection, activity: str | None) -> int:
    return db.scalar(select(func.count()).where(_c.activity == activity, IS_COUNTED_RUN)) or 0


def _of(activity: str | None) -> list[ColumnElement[bool]]:
    return [_c.activity == activity, IS_COUNTED]
