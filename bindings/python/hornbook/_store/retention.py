"""Removing things: all that is old, or all that is about one learner."""

import asyncio
import logging
import shutil
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Final

from sqlalchemy import ColumnElement, Connection, Table, false, select

from hornbook._io.clock import now
from hornbook._store import message_ages
from hornbook._store.database import Store
from hornbook._store.tables import (
    DAY_MS,
    METADATA,
    conversations,
    evidence,
    learners,
    runs,
    tickets,
)
from hornbook_kernel.errors import HornbookError

_log = logging.getLogger(__name__)

_SWEEP_SECONDS: Final = 6 * 60 * 60


def retention_cutoff(keep_days: int | None) -> int:
    """The time before which nothing is kept."""
    return max(0, now() - keep_days * DAY_MS) if keep_days else 0


def sweep(db: Connection, keep_days: int) -> None:
    """A class list is the teacher's, so its learners stay though their work goes."""

    def old(table: Table) -> ColumnElement[bool]:
        is_old = table.c.at < retention_cutoff(keep_days)
        return is_old & ~table.c.listed if table is learners else is_old

    message_ages.sweep(db, retention_cutoff(keep_days))
    _remove(db, old)
    db.execute(tickets.delete().where(tickets.c.expires < now()))


def forget(db: Connection, learner: str) -> dict[str, int]:
    """The number of rows removed from each table, with `gateway` and `records` out of `evidence`.

    A turn that named no learner, in a conversation that later did, is theirs too.
    """
    # Work under way holds this row. What ends first is removed below, and the rest is refused.
    db.execute(select(learners).filter_by(learner=learner).with_for_update())
    gateway = db.execute(evidence.delete().filter_by(learner=learner, origin="gateway")).rowcount
    theirs = list(db.scalars(select(conversations.c.id).filter_by(learner=learner)))

    def about_them(table: Table) -> ColumnElement[bool]:
        named = table.c.learner == learner
        return named | table.c.conversation.in_(theirs) if "conversation" in table.c else named

    records = db.execute(evidence.delete().where(about_them(evidence)).filter_by(kind="record"))
    return {"gateway": gateway, "records": records.rowcount} | _remove(db, about_them)


def forget_conversation(db: Connection, id: str) -> None:
    """Remove one conversation, and every row that belongs to it."""

    def in_it(table: Table) -> ColumnElement[bool]:
        column = table.c.id if table is conversations else table.c.get("conversation")
        return false() if column is None else column == id

    _remove(db, in_it)


@asynccontextmanager
async def sweeping(store: Store, keep_days: int | None) -> AsyncIterator[None]:
    """Sweep now, and every six hours until the block ends."""

    async def again_and_again(days: int) -> None:
        while True:
            try:
                await store.run(sweep, days)
                await asyncio.to_thread(store.erase_deleted, may_lock=False)
            except HornbookError as error:
                _log.warning("Old records were not removed. %s", error)
            await asyncio.sleep(_SWEEP_SECONDS)

    task = asyncio.create_task(again_and_again(keep_days)) if keep_days else None
    try:
        yield
    finally:
        if task:
            task.cancel()


def _remove(db: Connection, chosen: Callable[[Table], ColumnElement[bool]]) -> dict[str, int]:
    for folder in filter(None, db.scalars(select(runs.c.media_folder).where(chosen(runs)))):
        shutil.rmtree(folder, ignore_errors=True)
    tables = [table for table in METADATA.sorted_tables if "learner" in table.c]
    return {
        table.name: db.execute(table.delete().where(chosen(table))).rowcount for table in tables
    }
