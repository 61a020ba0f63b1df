"""Writing records, which never costs a learner a reply."""

import asyncio
from typing import Final

from hornbook.hosting.log import log_line
from hornbook.store import Store, evidence
from hornbook_kernel.errors import HornbookError

_PATIENCE_SECONDS: Final = 1


class Keeper:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._writing: set[asyncio.Task[None]] = set()

    async def keep(self, items: list[evidence.Evidence]) -> None:
        """Waits for the write, unless the store is slow. The write goes on in any case."""
        task = asyncio.create_task(self._write(items))
        self._writing.add(task)
        task.add_done_callback(self._writing.discard)
        await asyncio.wait([task], timeout=_PATIENCE_SECONDS)

    async def finish(self) -> None:
        await asyncio.gather(*self._writing)

    async def _write(self, items: list[evidence.Evidence]) -> None:
        try:
            await self.store.run(evidence.add, items)
        except HornbookError as error:
            log_line(code="record_failed", reason=error.code)
