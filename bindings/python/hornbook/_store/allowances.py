"""How many messages a page, or one learner on it, has had in a UTC day, on any replica."""

from sqlalchemy import Connection

from hornbook._io.clock import now
from hornbook._store.tables import DAY_MS, allowances, insert_unless_present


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
