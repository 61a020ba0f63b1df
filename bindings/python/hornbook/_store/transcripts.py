"""Conversations as a teacher reads them, a page at a time, and erasing one."""

import re
from dataclasses import dataclass
from typing import Final, NamedTuple

from sqlalchemy import ColumnElement, Connection, Text, select, type_coerce

from hornbook._store import retention
from hornbook._store.tables import conversations, evidence, media, runs
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map

PAGE_SIZE: Final = 50

_MEDIA_ADDRESS: Final = re.compile(r"/media/([0-9a-f]{32}\.[a-z0-9]+)")


@dataclass(frozen=True)
class Transcript:
    turns: list[Map]
    """Oldest first."""
    runs: dict[str, Map]
    """By id, the run of each turn."""
    earlier: int | None = None
    """What to give as `before` for the turns that came before these, if there are any."""


class ConversationSummary(NamedTuple):
    id: str
    learner: str | None
    turns: int
    at: int
    first_message: str


def of_learner(db: Connection, place: str, learner: str, before: int | None) -> Transcript:
    c = evidence.c
    return _read(db, before, c.learner == learner, c.activity == place, c.run.is_not(None))


def of_conversation(db: Connection, id: str, before: int | None) -> Transcript:
    return _read(db, before, evidence.c.conversation == id)


def list_on_chat_page(db: Connection, slug: str, skip: int) -> list[ConversationSummary]:
    """The latest first. It gives one more than a page if there are more."""
    c = conversations.c
    own = select(c.id, c.learner, c.turns, c.at).filter_by(agent=f"chat:{slug}")
    rows = db.execute(own.order_by(c.at.desc(), c.id).offset(skip).limit(PAGE_SIZE + 1)).all()
    return [ConversationSummary(*row, _first_message(db, row.id)) for row in rows]


def visitor_of(db: Connection, slug: str, id: str) -> str:
    """Whose conversation on this chat page it is. Raises `conversation_not_found`."""
    own = select(conversations.c.learner).filter_by(id=id, agent=f"chat:{slug}")
    if id.isprintable() and (visitor := db.scalar(own)):
        return str(visitor)
    raise HornbookError("conversation_not_found", "There is no such conversation.", 404)


def erase(db: Connection, id: str, visitor: str) -> bool:
    """Erase a conversation with its sounds and pictures. Gives whether it was their last."""
    texts = db.scalars(select(type_coerce(runs.c.content, Text)).where(runs.c.conversation == id))
    names = [name for text in texts for name in _MEDIA_ADDRESS.findall(text)]
    db.execute(media.delete().where(media.c.id.in_(names), media.c.learner == visitor))
    retention.forget_conversation(db, id)
    return db.scalar(select(conversations.c.id).filter_by(learner=visitor).limit(1)) is None


def _read(db: Connection, before: int | None, *own: ColumnElement[bool]) -> Transcript:
    c = evidence.c
    query = select(c.id, c.run, c.content).where(*own, c.kind == "record")
    query = query if before is None else query.where(c.id < before)
    rows = db.execute(query.order_by(c.id.desc()).limit(PAGE_SIZE + 1)).all()
    shown = rows[:PAGE_SIZE]
    their_runs = select(c.run, c.content).where(c.run.in_([row.run for row in shown]))
    return Transcript(
        [row.content["turns"][0] for row in reversed(shown)],
        {row.run: row.content for row in db.execute(their_runs.where(c.kind == "run"))},
        shown[-1].id if rows[PAGE_SIZE:] else None,
    )


def _first_message(db: Connection, conversation: str) -> str:
    pieces = select(evidence.c.content).filter_by(conversation=conversation, kind="record")
    piece = db.scalar(pieces.order_by(evidence.c.id).limit(1))
    return str(piece["turns"][0].get("message") or "") if piece else ""
