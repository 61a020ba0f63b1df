"""Writing records and concerns, which neither costs nor delays a learner's reply."""

import asyncio
from collections.abc import Sequence
from typing import Any, Final, TypedDict

from sqlalchemy import Connection

from hornbook._http.log import log_line
from hornbook._store import Store, concerns, evidence
from hornbook._store.backlog import Backlog
from hornbook._store.concerns import Writing
from hornbook._store.spool import Write
from hornbook._store.tables import lock_name
from hornbook_kernel.values import Map

_KIND: Final = "gateway_call"
_MOST_WAITING: Final = 1000


class _Call(TypedDict):
    run: str
    evidence: list[dict[str, Any]]
    said: dict[str, Any]
    concern: Map | None


class RecordWriter:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.backlog = Backlog(store)
        self.backlog.handle(_KIND, _store_call)
        self._writing: set[asyncio.Task[None]] = set()

    def keep(
        self, run: str, items: Sequence[evidence.Evidence], said: Writing, concern: Map | None
    ) -> None:
        """Start the write, which goes on whatever becomes of the call, and after a store fault."""
        call = _Call(run=run, evidence=list(map(vars, items)), said=vars(said), concern=concern)
        task = asyncio.create_task(self._write(Write(_KIND, call, said.learner, bool(concern))))
        self._writing.add(task)
        task.add_done_callback(self._writing.discard)

    async def finish(self) -> None:
        """Wait for the writes that have been started."""
        if self._writing:
            await asyncio.wait(self._writing)

    async def _write(self, write: Write) -> None:
        if len(self._writing) > _MOST_WAITING:
            log_line(code="record_failed", reason="store_too_slow")
            await self.backlog.add(write, "The store is too slow.")
        elif not await self.backlog.keep(write):
            log_line(code="record_failed", reason="store_unavailable")


def _store_call(db: Connection, call: _Call) -> None:
    run = call["run"]
    lock_name(db, run)
    if not evidence.has_run(db, run):
        items = (evidence.Evidence(**each) for each in call["evidence"])
        evidence.add(db, items, evidence.Origin("gateway", run=run))
    if call["concern"]:
        concerns.add(db, run, Writing(**call["said"]), call["concern"])
