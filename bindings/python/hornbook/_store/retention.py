"""Removing things: all that is old, or all that is about one learner.

Much is removed in short transactions with a pause after each, so that no learner waits for it.
"""

import asyncio
import logging
import shutil
import threading
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Final

from sqlalchemy import ColumnElement, Connection, Table, and_, case, exists, false, select

from hornbook._io.clock import now
from hornbook._store import erasures, message_ages
from hornbook._store.concern_tables import concerns
from hornbook._store.database import Store
from hornbook._store.tables import (
    DAY_MS,
    METADATA,
    conversations,
    evidence,
    learners,
    media,
    runs,
    tickets,
    visitors,
)
from hornbook_kernel.errors import HornbookError

_log = logging.getLogger(__name__)

ROWS_A_STEP: Final = 200

_LARGE_ROWS_A_STEP: Final = 10
_ROWS_A_SEARCH: Final = 10_000
_PAUSE_SECONDS: Final = 0.03
_SWEEP_SECONDS: Final = 6 * 60 * 60


def retention_cutoff(keep_days: int | None) -> int:
    """The time before which nothing is kept."""
    return max(0, now() - keep_days * DAY_MS) if keep_days else 0


def sweep(store: Store, keep_days: int, stopping: threading.Event | None = None) -> None:
    since, steps = retention_cutoff(keep_days), _Steps(store, stopping)
    if store.spool:
        store.spool.remove_older(since)
    going_on = store.read_now(message_ages.with_old_messages, since)
    for start in range(0, len(going_on), _LARGE_ROWS_A_STEP):
        ids = going_on[start : start + _LARGE_ROWS_A_STEP]
        steps.run(partial(message_ages.remove_old, ids=ids, since=since))
    for table in _tables_about_learners():
        steps.remove(table, (table.c.at < since) & ~_outlasts_its_age(table))
    steps.run(lambda db: db.execute(tickets.delete().where(tickets.c.expires < now())))
    steps.run(erasures.remove_old)


def _outlasts_its_age(table: Table) -> ColumnElement[bool]:
    """A concern stays until an adult has dealt with it, and so does the name of who raised it.

    A class list is the teacher's, so its learners stay though their work goes.
    """
    is_open = concerns.c.closed_at.is_(None)
    if table is learners:
        return learners.c.listed | exists().where(is_open, concerns.c.learner == learners.c.learner)
    return is_open if table is concerns else false()


def forget_in_steps(store: Store, learner: str) -> dict[str, int]:
    """`forget`, for a store that others are using. If it is cut short, it can be run again."""
    removed, steps = Counter[str](), _Steps(store)
    subjects = store.run_now(_note_erasure, learner)
    if store.spool and (files := store.spool.forget(subjects)):
        removed["waiting"] = files
    for name, table, chosen in _rows_about(learner, store.run_now(_conversations_of, learner)):
        # These two lead to the learner's other rows, so they go in the last transaction.
        if table not in (learners, conversations):
            removed[name] += steps.remove(table, chosen)
    removed.update(store.run_now(forget, learner))
    return removed


def forget(db: Connection, learner: str) -> dict[str, int]:
    """How many rows went from each table, with `gateway` and `records` out of `evidence`."""
    # Work under way holds this row. What ends first is removed below, and the rest is refused.
    db.execute(select(learners).filter_by(learner=learner).with_for_update())
    rows = _rows_about(learner, _conversations_of(db, learner))
    return {name: _remove(db, table, chosen) for name, table, chosen in rows}


def _note_erasure(db: Connection, learner: str) -> list[str]:
    """Give every id under which a write about the learner may be waiting."""
    browsers = db.scalars(select(visitors.c.id).filter_by(learner=learner)).all()
    subjects = [learner, *browsers, *_conversations_of(db, learner)]
    erasures.add(db, subjects)
    return subjects


def _conversations_of(db: Connection, learner: str) -> list[str]:
    return list(db.scalars(select(conversations.c.id).filter_by(learner=learner)))


def _rows_about(
    learner: str, theirs: list[str]
) -> Iterator[tuple[str, Table, ColumnElement[bool]]]:
    """A turn that named no learner, in a conversation that later did, is theirs too."""

    def about_them(table: Table) -> ColumnElement[bool]:
        named = table.c.learner == learner
        return named | table.c.conversation.in_(theirs) if "conversation" in table.c else named

    yield "gateway", evidence, (evidence.c.learner == learner) & (evidence.c.origin == "gateway")
    yield "records", evidence, about_them(evidence) & (evidence.c.kind == "record")
    for table in _tables_about_learners():
        yield table.name, table, about_them(table)


def forget_conversation(db: Connection, id: str) -> None:
    """Remove one conversation, and every row that belongs to it."""
    for table in _tables_about_learners():
        column = table.c.id if table is conversations else table.c.get("conversation")
        if column is not None:
            _remove(db, table, column == id)


@asynccontextmanager
async def sweeping(store: Store, keep_days: int | None) -> AsyncIterator[None]:
    """Sweep now, and every six hours until the block ends."""
    stopping = threading.Event()

    async def again_and_again(days: int) -> None:
        while True:
            try:
                await asyncio.to_thread(sweep, store, days, stopping)
                await asyncio.to_thread(store.erase_deleted)
            except HornbookError as error:
                _log.warning("Old records were not removed. %s", error)
            await asyncio.sleep(_SWEEP_SECONDS)

    task = asyncio.create_task(again_and_again(keep_days)) if keep_days else None
    try:
        yield
    finally:
        stopping.set()
        if task:
            task.cancel()


class _Steps:
    """Short transactions, each followed by a pause in which other processes can write."""

    def __init__(self, store: Store, stopping: threading.Event | None = None) -> None:
        self._store = store
        self._stopping = stopping or threading.Event()

    def run(self, step: Callable[[Connection], object]) -> None:
        if not self._stopping.is_set():
            began = time.monotonic()
            self._store.run_now(step)
            self._stopping.wait(max(_PAUSE_SECONDS, time.monotonic() - began))

    def remove(self, table: Table, chosen: ColumnElement[bool]) -> int:
        """Rows are looked for by a reader, so that even a long search holds up no writer."""
        count = 0
        size = _LARGE_ROWS_A_STEP if table in (conversations, media) else ROWS_A_STEP
        search = select(*table.primary_key).where(chosen).limit(_ROWS_A_SEARCH)

        def remove_some(db: Connection, some: Sequence[Sequence[object]]) -> None:
            nonlocal count
            # With a key of several columns this can take in more rows, but only chosen ones.
            among = (key.in_({row[n] for row in some}) for n, key in enumerate(table.primary_key))
            # As a value and not a condition, it cannot lead the database away from the key's index.
            count += _remove(db, table, and_(*among, case((chosen, 1), else_=0) == 1))

        while not self._stopping.is_set():
            found = self._store.read_now(lambda db: db.execute(search).all())
            for start in range(0, len(found), size):
                self.run(partial(remove_some, some=found[start : start + size]))
            if len(found) < _ROWS_A_SEARCH:
                break
        return count


def _tables_about_learners() -> list[Table]:
    return [table for table in METADATA.sorted_tables if "learner" in table.c]


def _remove(db: Connection, table: Table, chosen: ColumnElement[bool]) -> int:
    if table is runs:
        for folder in filter(None, db.scalars(select(runs.c.media_folder).where(chosen))):
            shutil.rmtree(folder, ignore_errors=True)
    return db.execute(table.delete().where(chosen)).rowcount
