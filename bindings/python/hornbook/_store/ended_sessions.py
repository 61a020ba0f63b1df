"""The teacher's sessions that were signed out of before their time ran out."""

from sqlalchemy import Connection, select

from hornbook._io.clock import now
from hornbook._store.statements import insert_unless_present
from hornbook._store.tables import ended_sessions


def add(db: Connection, id: str, lifetime_ms: int) -> None:
    db.execute(ended_sessions.delete().where(ended_sessions.c.expires < now()))
    insert_unless_present(db, ended_sessions, {"id": id, "expires": now() + lifetime_ms})


def includes(db: Connection, id: str) -> bool:
    return db.scalar(select(ended_sessions.c.id).filter_by(id=id)) is not None
