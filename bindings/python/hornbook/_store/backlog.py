"""Writes that met a fault in the store, held in memory and tried again until they are stored."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Final, TypeAlias

from sqlalchemy import Connection

from hornbook._io.clock import now
from hornbook._store.database import Store
from hornbook._store.tables import insert_or_replace, salts
from hornbook_kernel.errors import HornbookError

Write: TypeAlias = Callable[[Connection], object]
"""It may be called again after a commit whose answer was lost, and must then change nothing."""

MOST_WAITING: Final = 2000
RETRY_SECONDS: Final = 0.5

_MOST_REFUSALS: Final = 1200
_PROBE_SECONDS: Final = 1

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Waiting:
    write: Write
    is_concern: bool
    refusals: int = 0
    """How often it has failed while the store took other writes."""


class Backlog:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._waiting: list[_Waiting] = []
        self._flushing = asyncio.Lock()
        self._retrying: asyncio.Task[None] | None = None
        self._probe: asyncio.Task[bool] | None = None
        self._probed_at = 0.0
        self.lost = 0
        """How many writes have been given up since the process started."""

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    async def keep(self, write: Write, is_concern: bool = False) -> bool:
        """Whether it was stored now. If not, it will be. An error of its own is raised."""
        try:
            await self._store.run(write)
        except HornbookError as error:
            if not is_store_fault(error):
                raise
            if not self._waiting:
                _log.warning("A record is waiting to be stored. %s", error)
            self.add(write, is_concern)
            return False
        return True

    def add(self, write: Write, is_concern: bool = False) -> None:
        """When the backlog is full, the oldest write that holds no concern makes room."""
        self._waiting.append(_Waiting(write, is_concern))
        if len(self._waiting) > MOST_WAITING:
            self._give_up(min(self._waiting, key=lambda each: each.is_concern), "too many wait")
        if self._retrying is None or self._retrying.done():
            self._retrying = asyncio.create_task(self._retry())

    async def catch_up(self) -> None:
        """Store what waits if the store is back, so that a new turn follows the ones before it."""
        if self._waiting:
            with suppress(TimeoutError):
                await asyncio.wait_for(asyncio.shield(self._flush()), _PROBE_SECONDS)

    async def is_store_writable(self) -> bool:
        """Whether a write succeeds within a second. Callers in the same second share one."""
        is_stale = time.monotonic() - self._probed_at > _PROBE_SECONDS
        if self._probe is None or (self._probe.done() and is_stale):
            self._probe = asyncio.create_task(self._try_a_write())
            self._probed_at = time.monotonic()
        await asyncio.wait([self._probe], timeout=_PROBE_SECONDS)
        return self._probe.done() and self._probe.result()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """When the block ends, what still waits has a last try."""
        try:
            yield
        finally:
            await self._flush()
            if self._retrying:
                self._retrying.cancel()
            for each in list(self._waiting):
                self._give_up(each, "the process is stopping")

    async def _retry(self) -> None:
        while self._waiting:
            await asyncio.sleep(RETRY_SECONDS)
            await self._flush()

    async def _flush(self) -> None:
        async with self._flushing:
            for each in list(self._waiting):
                try:
                    await self._store.run(each.write)
                except HornbookError as error:
                    if is_store_fault(error):
                        if not await self._try_a_write():
                            return
                        # One write that the store refuses must not hold up the others.
                        each.refusals += 1
                        if each.refusals > _MOST_REFUSALS:
                            self._give_up(each, "the store refuses it")
                        continue
                except Exception as error:
                    self._give_up(each, type(error).__name__)
                with suppress(ValueError):
                    self._waiting.remove(each)

    async def _try_a_write(self) -> bool:
        try:
            await self._store.run(insert_or_replace, salts, {"id": "probe", "salt": str(now())})
        except HornbookError:
            return False
        return True

    def _give_up(self, lost: _Waiting, reason: str) -> None:
        if lost in self._waiting:
            self._waiting.remove(lost)
            self.lost += 1
            _log.error("A %s is lost: %s.", "concern" if lost.is_concern else "record", reason)


def is_store_fault(error: HornbookError) -> bool:
    return error.code == "store_unavailable"
