"""Writing records and concerns, which neither costs nor delays a learner's reply."""

import asyncio
from collections.abc import Sequence
from typing import Final

from sqlalchemy import Connection

from hornbook._http.log import log_line
from hornbook._store import Store, concerns, evidence
from hornbook._store.backlog import Backlog
from hornbook._store.concerns import Writing
from hornbook_kernel.values import Map

_MOST_WAITING: Final = 1000


class RecordWriter:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.backlog = Backlog(store)
        self._writing: set[asyncio.Task[bool]] = set()

    def keep(
        self, run: str, items: Sequence[evidence.Evidence], said: Writing, concern: Map | None
    ) -> None:
        """Start the write, which goes on whatever becomes of the call, and after a store fault."""
        was_tried = False

        def write(db: Connection) -> None:
            nonlocal was_tried
            is_stored, was_tried = was_tried and evidence.has_run(db, run), True
            if not is_stored:
                evidence.add(db, items, evidence.Origin("gateway", run=run))
            if concern:
                concerns.add(db, run, said, concern)

        if len(self._writing) >= _MOST_WAITING:
            log_line(code="record_failed", reason="store_too_slow")
            self.backlog.add(write, is_concern=bool(concern))
            return
        task = asyncio.create_task(self.backlog.keep(write, is_concern=bool(concern)))
        self._writing.add(task)
        task.add_done_callback(self._written)

    async def finish(self) -> None:
        """Wait for the writes that have been started."""
        if self._writing:
            await asyncio.wait(self._writing)

    def _written(self, task: asyncio.Task[bool]) -> None:
        self._writing.discard(task)
        if not (task.cancelled() or task.result()):
            log_line(code="record_failed", reason="store_unavailable")
