"""Hearing that a learner pressed Stop.

Stop may reach another replica, so it is heard through the store: it takes the turn's claim.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Final

from hornbook._store import Store, idempotency
from hornbook._store.idempotency import Claim
from hornbook_kernel.errors import HornbookError

_POLL_SECONDS: Final = 0.5


class StopWatcher:
    """One query asks after every turn of this process."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._watched: dict[Claim, Callable[[], None]] = {}
        self._polling: asyncio.Task[None] | None = None

    @contextmanager
    def watching(self, claim: Claim, on_stop: Callable[[], None]) -> Iterator[None]:
        self._watched[claim] = on_stop
        self._polling = self._polling or asyncio.create_task(self._poll())
        try:
            yield
        finally:
            self._watched.pop(claim, None)
            if self._polling and not self._watched:
                self._polling.cancel()
                self._polling = None

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            with suppress(HornbookError):
                for claim in await self._store.run(idempotency.not_held, list(self._watched)):
                    if on_stop := self._watched.pop(claim, None):
                        on_stop()
