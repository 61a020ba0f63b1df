"""Writing records, which neither costs nor delays a learner's reply."""

import asyncio
from typing import Final

from hornbook._http.log import log_line
from hornbook._store import Store, evidence
from hornbook_kernel.errors import HornbookError

_MOST_WAITING: Final = 1000


class RecordWriter:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._writing: set[asyncio.Task[None]] = set()

    def keep(self, items: list[evidence.Evidence]) -> None:
        """Start the write, which goes on whatever becomes of the call."""
        if len(self._writing) >= _MOST_WAITING:
            log_line(code="record_failed", reason="store_too_slow")
            return
        task = asyncio.create_task(self._write(items))
        self._writing.add(task)
        task.add_done_callback(self._writing.discard)

    async def finish(self) -> None:
        """Wait for the writes that have been started."""
        if self._writing:
            await asyncio.wait(self._writing)

    async def _write(self, items: list[evidence.Evidence]) -> None:
        try:
            await self.store.run(evidence.add, items)
        except HornbookError as error:
            log_line(code="record_failed", reason=error.code)
