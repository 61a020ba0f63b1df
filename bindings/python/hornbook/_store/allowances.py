"""What a page, or one learner on it, has used in a UTC day, on any replica: messages and money."""

import math
from typing import Final

from sqlalchemy import Connection, bindparam, select

from hornbook._io.clock import now
from hornbook._store.statements import Statement, insert_unless_present, named
from hornbook._store.tables import DAY_MS, allowances

_PARTS: Final = 1_000_000
"""Money is counted in millionths."""
_MOST_PARTS: Final = 1000 * _PARTS
"""The largest cap. Twice this still fits the column."""

_c: Final = allowances.c
_ADD: Final = Statement(
    allowances.update()
    .where(_c.id == bindparam("id"), _c.used < bindparam("most"))
    .values(used=_c.used + bindparam("more"))
    .returning(_c.used)
)
_USED: Final = Statement(select(_c.used).filter_by(**named("id")))


def take(db: Connection, place: str, learner: str | None, most: int) -> bool:
    """Count one more, unless there have been `most`."""
    day = now() // DAY_MS
    used = _add(db, f"{day} {place} {learner or ''}", learner, 1, most)
    if used == 1 and learner is None:
        db.execute(allowances.delete().where(_c.at < (day - 1) * DAY_MS))
    return used is not None


def spent(db: Connection, place: str) -> float:
    """What the page's turns have cost today."""
    parts: int | None = _USED.value(db, id=_cost_id(place))
    return (parts or 0) / _PARTS


def spend(db: Connection, place: str, cost: float) -> None:
    _add(db, _cost_id(place), None, min(math.ceil(cost * _PARTS), _MOST_PARTS), _MOST_PARTS)


def _add(db: Connection, id: str, learner: str | None, more: int, most: int) -> int | None:
    """Give the new total, or None if the total had already reached `most`."""
    insert_unless_present(db, allowances, {"id": id, "used": 0, "learner": learner, "at": now()})
    used: int | None = _ADD.value(db, id=id, more=more, most=most)
    return used


def _cost_id(place: str) -> str:
    return f"cost {now() // DAY_MS} {place}"
