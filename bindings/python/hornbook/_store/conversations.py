"""Conversations, and the queue that keeps each one's turns in order across replicas.

A turn takes a numbered ticket, and goes on when it holds the lowest. A ticket expires unless
its holder renews it, so a replica that dies locks nothing for long. Saving checks the count of
turns as well, so one that only stalled cannot write over the turn that overtook it. It is put
into the history beside that turn.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from typing import Final

from sqlalchemy import Connection, bindparam, func, select

from hornbook._io.clock import now
from hornbook._store import message_ages
from hornbook._store.message_ages import Ages
from hornbook._store.statements import Statement, insert, insert_unless_present, named
from hornbook._store.tables import conversations, tickets
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, as_list, as_map, as_whole

ID: Final = re.compile(r"agtc_[0-9a-f]{32}")
LEASE_MS: Final = 10_000
MOST_IN_LINE: Final = 4

_c: Final = conversations.c
_t: Final = tickets.c
_IN_LINE: Final = _t.conversation == bindparam("conversation")
_RECENT: Final = _c.at >= bindparam("since")

_ISSUE: Final = Statement(
    conversations.update()
    .where(_c.id == bindparam("id"), _c.agent == bindparam("agent"), _RECENT)
    .values(tickets_issued=_c.tickets_issued + 1)
    .returning(_c.tickets_issued, _c.learner)
)
_DROP_EXPIRED: Final = Statement(tickets.delete().where(_IN_LINE, _t.expires < bindparam("now")))
_COUNT_AHEAD: Final = Statement(
    select(func.count()).where(
        _IN_LINE, _t.number < bindparam("number"), _t.expires >= bindparam("now")
    )
)
_RENEW: Final = Statement(
    tickets.update().filter_by(**named("conversation", "number")).values(named("expires"))
)
_RELEASE: Final = Statement(tickets.delete().filter_by(**named("conversation", "number")))
_LIST_OWN: Final = Statement(
    select(_c.id).filter_by(**named("agent", "learner")).where(_RECENT).order_by(_c.at.desc())
)
_OWNER: Final = Statement(select(_c.learner).filter_by(**named("id")))
_WHOLE: Final = select(_c.agent, _c.learner, _c.turns, _c.content, _c.ages).filter_by(**named("id"))
_READ: Final = Statement(_WHOLE)
_READ_LOCKED: Final = Statement(_WHOLE.with_for_update())
_SAVE: Final = Statement(
    conversations.update()
    .where(_c.id == bindparam("id"), _c.turns == bindparam("turns_before"))
    .values(named("learner", "turns", "content", "ages", "oldest", "at"))
)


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
    # The row's lock makes the numbering and the count below one step.
    [[number, owner]] = _ISSUE.rows(db, id=id, agent=agent, since=since) or [[None, None]]
    if number is None or (learner is not None and owner not in (None, learner)):
        raise not_found()
    ticket = Ticket(id, number)
    _DROP_EXPIRED.run(db, conversation=id, now=now())
    if _COUNT_AHEAD.value(db, **vars(ticket), now=now()) >= MOST_IN_LINE:
        message = f"This conversation already has {MOST_IN_LINE} turns running or waiting."
        raise HornbookError("conversation_busy", message, 429)
    insert(db, tickets, vars(ticket) | {"expires": now() + LEASE_MS})
    return ticket


def list_own(db: Connection, agent: str, learner: str, since: int) -> list[str]:
    """The ids of this learner's conversations, the latest in use first."""
    return [id for [id] in _LIST_OWN.rows(db, agent=agent, learner=learner, since=since)]


def begin(db: Connection, empty: StoredConversation) -> None:
    """Store a conversation before its first turn, so that turns which race to be first queue."""
    row = vars(empty) | message_ages.columns(empty.content, empty.ages)
    insert_unless_present(db, conversations, row | {"tickets_issued": 0, "at": now()})


def owner(db: Connection, id: str) -> str | None:
    learner: str | None = _OWNER.value(db, id=id)
    return learner


def read_if_first(db: Connection, ticket: Ticket, since: int = 0) -> StoredConversation | None:
    """The conversation with nothing older than `since`, once no live ticket is ahead."""
    if _COUNT_AHEAD.value(db, **vars(ticket), now=now()):
        return None
    if (kept := _read(db, _READ, ticket.conversation, since)) is None:
        raise not_found()
    return kept


def renew(db: Connection, ticket: Ticket) -> None:
    _RENEW.run(db, **vars(ticket), expires=now() + LEASE_MS)


def release_ticket(db: Connection, ticket: Ticket) -> None:
    _RELEASE.run(db, **vars(ticket))


def save_turn(db: Connection, after: StoredConversation) -> bool:
    """Store a conversation whose last two messages are new, and whose `turns` is as it was read.

    Gives False if another learner has made the conversation theirs meanwhile.
    """
    if not after.turns:
        begin(db, after)
    if _save(db, after):
        return True
    if (stored := _read(db, _READ_LOCKED, after.id, 0)) is None:
        message = "The conversation was removed while this turn ran."
        raise HornbookError("conversation_changed", message, 409)
    is_theirs = not (stored.learner and after.learner) or stored.learner == after.learner
    return is_theirs and _save(db, _with_overtaken_turn(stored, after))


def _read(db: Connection, query: Statement, id: str, since: int) -> StoredConversation | None:
    for agent, learner, turns, content, stored_ages in query.rows(db, id=id):
        ages = message_ages.read_ages(db, id, turns, content, stored_ages)
        recent = message_ages.without_old(content, ages, since)
        return StoredConversation(id, agent, learner, turns, *recent)
    return None


def _save(db: Connection, kept: StoredConversation) -> bool:
    row: dict[str, object] = {"learner": kept.learner, "turns": kept.turns + 1, "at": now()}
    row |= message_ages.columns(kept.content, kept.ages)
    return bool(_SAVE.run(db, id=kept.id, turns_before=kept.turns, **row))


def _with_overtaken_turn(
    stored: StoredConversation, overtaken: StoredConversation
) -> StoredConversation:
    """The turn's messages go where their time puts them. The later turn's state is kept."""
    times, time = list(stored.ages.messages), overtaken.ages.messages[-1]
    history, summary = list(as_list(stored.content["history"])), stored.content["summary"]
    place = max(bisect_right(times, time), as_whole(as_map(summary).get("through") or 0))
    later = overtaken if place >= len(history) else stored
    history[place:place] = as_list(overtaken.content["history"])[-2:]
    times[place:place] = [time, time]
    return replace(
        stored,
        learner=stored.learner or overtaken.learner,
        content=later.content | {"history": history, "summary": summary},
        ages=replace(stored.ages, messages=times),
    )


def not_found() -> HornbookError:
    return HornbookError("agent_conversation_not_found", "There is no such conversation.", 404)
