"""Which learner a browser, or a proxy's name for someone, stands for. Only digests are kept."""

import hashlib
from dataclasses import replace
from typing import Final

from sqlalchemy import Connection, select

from hornbook._io.clock import now
from hornbook._store import learners, salts
from hornbook._store.learners import Learner
from hornbook._store.statements import (
    Statement,
    insert_or_replace,
    named,
)
from hornbook._store.tables import visitors

_SEEN_WITHIN_MS: Final = 60_000

_LEARNER_OF: Final = Statement(select(visitors.c.learner).filter_by(**named("id")))
_TOUCH: Final = Statement(visitors.update().filter_by(**named("id")).values(named("at")))


def browser_key(course: str, visitor: str, trying: bool) -> str:
    return f"browser:{_digest(course, visitor, str(trying))}"


def proxy_key(db: Connection, course: str, name: str) -> str:
    """Salted, since a proxy's names can be guessed."""
    return f"proxy:{_digest(salts.get_or_create(db, 'proxy'), course, name)}"


def learner_id(db: Connection, visitor: str) -> str | None:
    id: str | None = _LEARNER_OF.value(db, id=visitor)
    return id


def learner_of(db: Connection, visitor: str) -> Learner | None:
    """The learner, held, and noted as seen."""
    id = learner_id(db, visitor)
    learner = learners.get_locked(db, id) if id else None
    if learner and now() - (learner.last_seen_at or 0) > _SEEN_WITHIN_MS:
        _TOUCH.run(db, id=visitor, at=now())
        return _seen(db, learner)
    return learner


def link(db: Connection, visitor: str, learner: Learner) -> Learner:
    seen = _seen(db, learner)
    insert_or_replace(db, visitors, {"id": visitor, "learner": learner.id, "at": now()})
    return seen


def unlink(db: Connection, visitor: str) -> None:
    db.execute(visitors.delete().filter_by(id=visitor))


def _seen(db: Connection, learner: Learner) -> Learner:
    learners.note_seen(db, learner.id)
    return replace(learner, last_seen_at=now())


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()
