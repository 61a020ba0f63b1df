"""What a page, or one learner on it, has used in a UTC day, on any replica: messages and money."""

import math
from typing import Final

from sqlalchemy import Connection, select

from hornbook._io.clock import now
from hornbook._store.tables import DAY_MS, allowances, insert_unless_present

_PARTS: Final = 1_000_000
"""Money is counted in millionths."""
_MOST_PARTS: Final = 1000 * _PARTS
"""The largest cap. Twice this still fits the column."""


def take(db: Connection, place: str, learner: str | None, most: int) -> bool:
    """Count one more, unless there have been `most`."""
    day, c = now() // DAY_MS, allowances.c
    id = f"{day} {place} {learner or ''}"
    insert_unless_present(db, allowances, {"id": id, "used": 0, "learner": learner, "at": now()})
    take_one = allowances.update().where(c.id == id, c.used < most).values(used=c.used + 1)
    used = db.scalar(take_one.returning(c.used))
    if used == 1 and learner is None:
        db.execute(allowances.delete().where(c.at < (day - 1) * DAY_MS))
    return used is not None


def spent(db: Connection, place: str) -> float:
    """What the page's turns have cost today."""
    parts = db.scalar(select(allowances.c.used).where(allowances.c.id == _cost_id(place)))
    return (parts or 0) / _PARTS


def spend(db: Connection, place: str, cost: float) -> None:
    id, c = _cost_id(place), allowances.c
    parts = min(math.ceil(cost * _PARTS), _MOST_PARTS)
    insert_unless_present(db, allowances, {"id": id, "used": 0, "learner": None, "at": now()})
    add = allowances.update().where(c.id == id, c.used < _MOST_PARTS)
    db.execute(add.values(used=c.used + parts))


def _cost_id(place: str) -> str:
    return f"cost {now() // DAY_MS} {place}"
