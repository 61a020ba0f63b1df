"""Conversations, and the queue that keeps each one's turns in order across replicas.

A turn takes a numbered ticket, and goes on when it holds the lowest. A ticket expires unless
its holder renews it, so a replica that dies locks nothing for long. Saving checks the count of
turns as well, so one that only stalled cannot write over the turn that overtook it.
"""

import re
from dataclasses import dataclass, field
from typing import Final

from sqlalchemy import Connection, and_, func, or_, select

from hornbook._io.clock import now
from hornbook._store import message_ages
from hornbook._store.message_ages import Ages
from hornbook._store.tables import conversations, insert_unless_present, tickets
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map

ID: Final = re.compile(r"agtc_[0-9a-f]{32}")
LEASE_MS: Final = 10_000
MOST_IN_LINE: Final = 4


@dataclass(frozen=True)
class Ticket:
    conversation: str
    number: int


@dataclass(frozen=True)
class StoredConversation:
    id: str
    agent: str
    learner: str | None
    turns: int
    """How many have been saved. One with none is in the table only if `begin` put it there."""
    content: Map
    ages: Ages = field(default_factory=lambda: Ages([]))


def take_ticket(db: Connection, id: str, agent: str, learner: str | None, since: int) -> Ticket:
    """Join the line of a conversation that is this agent's, not another learner's, and not old."""
    c = conversations.c
    wanted = and_(c.id == id, c.agent == agent, c.at >= since)
    if learner is not None:
        wanted &= or_(c.learner.is_(None), c.learner == learner)
    # The row's lock makes the numbering and the count below one step.
    issue = conversations.update().where(wanted).values(tickets_issued=c.tickets_issued + 1)
    number = db.scalar(issue.returning(c.tickets_issued))
    if number is None:
        raise not_found()
    in_line = tickets.c.conversation == id
    db.execute(tickets.delete().where(in_line, tickets.c.expires < now()))
    if (db.scalar(select(func.count()).where(in_line)) or 0) >= MOST_IN_LINE:
        message = f"This conversation already has {MOST_IN_LINE} turns running or waiting."
        raise HornbookError("conversation_busy", message, 429)
    db.execute(
        tickets.insert(), {"conversation": id, "number": number, "expires": now() + LEASE_MS}
    )
    return Ticket(id, number)


def list_own(db: Connection, agent: str, learner: str, since: int) -> list[str]:
    """The ids of this learner's conversations, the latest in use first."""
    c = conversations.c
    own = select(c.id).where(c.agent == agent, c.learner == learner, c.at >= since)
    return list(db.scalars(own.order_by(c.at.desc())))


def begin(db: Connection, empty: StoredConversation) -> None:
    """Store a conversation before its first turn, so that turns which race to be first queue."""
    row = vars(empty) | message_ages.columns(empty.content, empty.ages)
    insert_unless_present(db, conversations, row | {"tickets_issued": 0, "at": now()})


def exists(db: Connection, id: str) -> bool:
    return db.scalar(select(conversations.c.id).filter_by(id=id)) is not None


def owner(db: Connection, id: str) -> str | None:
    learner: str | None = db.scalar(select(conversations.c.learner).filter_by(id=id))
    return learner


def read_if_first(db: Connection, ticket: Ticket, since: int = 0) -> StoredConversation | None:
    """The conversation with nothing older than `since`, once no live ticket is ahead."""
    t = tickets.c
    ahead = (t.conversation == ticket.conversation, t.number < ticket.number, t.expires >= now())
    if db.scalar(select(func.count()).where(*ahead)):
        return None
    row = db.execute(select(conversations).where(conversations.c.id == ticket.conversation)).first()
    if row is None:
        raise not_found()
    ages = message_ages.read_ages(db, row.id, row.turns, row.content, row.ages)
    recent = message_ages.without_old(row.content, ages, since)
    return StoredConversation(row.id, row.agent, row.learner, row.turns, *recent)


def renew(db: Connection, ticket: Ticket) -> None:
    db.execute(tickets.update().filter_by(**vars(ticket)).values(expires=now() + LEASE_MS))


def release_ticket(db: Connection, ticket: Ticket) -> None:
    db.execute(tickets.delete().filter_by(**vars(ticket)))


def save_turn(db: Connection, kept: StoredConversation) -> None:
    """Store new content over the conversation as it was read."""
    row: dict[str, object] = {"learner": kept.learner, "turns": kept.turns + 1, "at": now()}
    row |= message_ages.columns(kept.content, kept.ages)
    if not kept.turns:
        begin(db, kept)
    if not db.execute(conversations.update().filter_by(id=kept.id, turns=kept.turns), row).rowcount:
        message = "The conversation was changed or removed while this turn ran."
        raise HornbookError("conversation_changed", message, 409)


def not_found() -> HornbookError:
    return HornbookError("agent_conversation_not_found", "There is no such conversation.", 404)
