"""Messages that have had no reply.

A message is written here before any model is called, and removed in the transaction that saves
its turn. What stays is every turn that failed, even if the server was killed in the middle of it.
"""

from dataclasses import dataclass
from typing import Final

from sqlalchemy import ColumnElement, Connection, func, select

from hornbook._io.clock import now
from hornbook._store.concern_tables import unanswered
from hornbook._store.concerns import Writing
from hornbook._store.statements import Statement, insert_unless_present, named
from hornbook_kernel.values import Map, iso_time

_c: Final = unanswered.c
_REMOVE: Final = Statement(unanswered.delete().filter_by(**named("id")))
_INTERRUPTED: Final[Map] = {
    "code": "server_stopped",
    "message": "The server stopped before the reply was stored.",
}


@dataclass(frozen=True)
class FailedTurn:
    id: str
    activity: str
    learner: str | None
    conversation: str | None
    at: int
    message: str
    error: Map
    """Its `code` and `message`."""

    def to_json(self) -> Map:
        return {
            "run_id": self.id,
            "at": iso_time(self.at),
            "activity": self.activity,
            "user": self.learner,
            "conversation_id": self.conversation,
            "message": self.message,
            "error": self.error,
        }


def add(db: Connection, run: str, said: Writing, seconds: int) -> None:
    """With no word of the turn after `seconds`, it counts as failed."""
    row = {name: getattr(said, name) for name in ("activity", "learner", "conversation", "at")}
    row |= {"id": run, "message": said.words, "given_up_at": now() + 1000 * seconds}
    insert_unless_present(db, unanswered, row)


def remove(db: Connection, run: str) -> bool:
    """False if it is not there, as when its learner has been forgotten."""
    return bool(_REMOVE.run(db, id=run))


def fail(db: Connection, run: str, code: str, message: str) -> bool:
    """False if it is not there."""
    failure = {"error": {"code": code, "message": message}, "given_up_at": now()}
    return bool(db.execute(unanswered.update().filter_by(id=run), failure).rowcount)


def has_failed(db: Connection, run: str) -> bool:
    return db.scalar(select(_c.error).filter_by(id=run)) is not None


def read(
    db: Connection, *conditions: ColumnElement[bool], skip: int = 0, most: int | None = None
) -> list[FailedTurn]:
    """Newest first."""
    query = select(unanswered).where(_c.given_up_at <= now(), *conditions)
    rows = db.execute(query.order_by(_c.at.desc(), _c.id).offset(skip).limit(most))
    return [
        FailedTurn(
            row.id,
            row.activity,
            row.learner,
            row.conversation,
            row.at,
            row.message,
            row.error or _INTERRUPTED,
        )
        for row in rows
    ]


def of_conversation(db: Connection, conversation: str, most: int) -> list[FailedTurn]:
    return read(db, _c.conversation == conversation, most=most)


def count(db: Connection, since: int = 0) -> int:
    return db.scalar(select(func.count()).where(_c.given_up_at <= now(), _c.at >= since)) or 0


def keep_newest(db: Connection, count: int) -> None:
    failed = _c.error.is_not(None)
    newest = select(_c.id).where(failed).order_by(_c.at.desc()).limit(count)
    db.execute(unanswered.delete().where(failed, _c.id.not_in(newest)))
