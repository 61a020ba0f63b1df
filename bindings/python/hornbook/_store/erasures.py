"""Notes that someone was forgotten, so that a write which still waits cannot bring them back.

Such a write may be on a disk or in a process that `forget` cannot reach. A note holds a salted
digest and a time, and nothing else.
"""

import hashlib
from collections.abc import Iterable
from typing import Final

from sqlalchemy import Connection, select

from hornbook._io.clock import now
from hornbook._store import salts
from hornbook._store.statements import insert_or_replace
from hornbook._store.tables import DAY_MS, erasures

KEPT_DAYS: Final = 30


def add(db: Connection, subjects: Iterable[str]) -> None:
    """A subject is the id of a learner, of one of their conversations, or of their browser."""
    remove_old(db)
    for subject in subjects:
        insert_or_replace(db, erasures, {"id": _digest(db, subject), "at": now()})


def is_erased_since(db: Connection, subject: str, since: int) -> bool:
    note = select(erasures.c.id).filter_by(id=_digest(db, subject)).where(erasures.c.at >= since)
    return db.scalar(note) is not None


def remove_old(db: Connection) -> None:
    db.execute(erasures.delete().where(erasures.c.at < now() - KEPT_DAYS * DAY_MS))


def _digest(db: Connection, subject: str) -> str:
    salted = f"{salts.get_or_create(db, 'erasures')}\n{subject}"
    return hashlib.sha256(salted.encode(errors="surrogatepass")).hexdigest()
