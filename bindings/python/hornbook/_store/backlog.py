"""Writes that met a fault in the store. They wait on the disk, and are tried until they are stored.

A write waits in memory only if the disk cannot take it either.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any, Final, TypeAlias

from sqlalchemy import Connection

from hornbook._io.clock import now
from hornbook._store import erasures
from hornbook._store.database import Store
from hornbook._store.spool import Write, kind_of, new_name
from hornbook._store.statements import insert_or_replace
from hornbook._store.tables import salts
from hornbook_kernel.errors import HornbookError

Handler: TypeAlias = Callable[[Connection, Any], object]
"""Stores a write's data. It may be called again with the same data, even by two processes at
once, and must then change nothing. Its own `HornbookError` means that the write is not wanted."""

MOST_WAITING: Final = 50_000
MOST_IN_MEMORY: Final = 2000
RETRY_SECONDS: Final = 0.5
HOLD_SECONDS: Final = 30
SLOW_SECONDS: Final = 3
"""A database that hangs gives no fault, so after this long a write goes to the disk as well."""

_MOST_REFUSALS: Final = 1200
_PROBE_SECONDS: Final = 1
_LOOK_SECONDS: Final = 2

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Waiting:
    write: Write | None = None
    """None once it is on the disk."""
    moving: asyncio.Task[None] | None = None
    """The task that puts it on the disk."""
    refusals: int = 0
    """How often it has failed while the store took other writes."""


class Backlog:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._handlers: dict[str, Handler] = {}
        self._waiting: dict[str, _Waiting] = {}
        self._waiting_since = 0.0
        self._given_up: set[str] = set()
        self._flushing: asyncio.Task[None] | None = None
        self._retrying: asyncio.Task[None] | None = None
        self._probe: asyncio.Task[bool] | None = None
        self._probed_at = 0.0

    def handle(self, kind: str, handler: Handler) -> None:
        """Say how a kind of write is stored. Other kinds are left for the host that knows them."""
        self._handlers[kind] = handler

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @property
    def lost(self) -> int:
        """How many writes have been given up since the process started."""
        return len(self._given_up)

    async def keep(self, write: Write) -> bool:
        """Say whether it was stored now. If not, it will be. An error of its own is raised."""
        try:
            async with asyncio.timeout(SLOW_SECONDS):
                await self._store.run(self._handlers[write.kind], write.data)
        except TimeoutError:
            await self.add(write, "The store has not answered.")
            return False
        except asyncio.CancelledError:
            # Nobody would hear of a fault in the transaction that goes on.
            self.add_now(write)
            raise
        except HornbookError as error:
            if not is_store_fault(error):
                raise
            await self.add(write, error)
            return False
        return True

    async def add(self, write: Write, cause: object) -> None:
        """Leave a write for later. When this returns, it is on the disk if the disk can take it."""
        if not self._waiting:
            _log.warning("A record is waiting to be stored. %s", cause)
        await asyncio.shield(self.add_now(write))

    def add_now(self, write: Write) -> asyncio.Task[None]:
        """`add`, for a caller that cannot wait. Gives the task that puts the write on the disk."""
        name, each = new_name(write), _Waiting(write)
        self._wait(name, each)
        each.moving = asyncio.create_task(self._move_to_disk(name, each, write))
        return each.moving

    async def catch_up(self) -> None:
        """Store what waits if the store is back, so that a new turn follows the ones before it."""
        if self._waiting:
            await asyncio.wait([self._flush()], timeout=_PROBE_SECONDS)

    async def wait_for_store(self, since: float) -> bool:
        """Say whether a database on another machine came back within the first seconds of a fault.

        What is stored before it is answered is safe even if this machine's disk is lost. `since`
        is when the caller first met the fault, by `time.monotonic`.
        """
        began = min(since, self._waiting_since) if self._waiting else since
        while self._store.is_remote and time.monotonic() < began + HOLD_SECONDS:
            await asyncio.sleep(_PROBE_SECONDS / 4)
            if await self.is_store_writable():
                return True
        return False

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
        """Take over what other processes leave on the disk. At the end, make a last try."""
        await self._take_over()
        looking = asyncio.create_task(self._keep_looking())
        try:
            yield
        finally:
            looking.cancel()
            if self._retrying:
                self._retrying.cancel()
            if self._flushing:
                await self._flushing
            await self._flush()
            if moving := [each.moving for each in self._waiting.values() if each.moving]:
                await asyncio.wait(moving)
            for name in self._in_memory():
                self._give_up(name, "the process is stopping")
            if self._waiting:
                _log.warning("%s records wait on the disk for the next start.", self.waiting)

    def _wait(self, name: str, each: _Waiting) -> None:
        if not self._waiting:
            self._waiting_since = time.monotonic()
        self._waiting[name] = each
        if self._retrying is None or self._retrying.done():
            self._retrying = asyncio.create_task(self._retry())

    async def _move_to_disk(self, name: str, each: _Waiting, write: Write) -> None:
        """When memory is full too, the oldest write there that holds no concern makes room."""
        try:
            if self._store.spool and len(self._waiting) <= MOST_WAITING:
                await asyncio.to_thread(self._store.spool.put, name, write)
                each.write = None
        except HornbookError as error:
            _log.warning("A record is waiting in memory only. %s", error)
        each.moving = None
        if each.write and len(held := self._in_memory()) > MOST_IN_MEMORY:
            self._give_up(min(held, key=lambda name: held[name].is_concern), "too many wait")

    def _in_memory(self) -> dict[str, Write]:
        return {name: e.write for name, e in self._waiting.items() if e.write and not e.moving}

    async def _keep_looking(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            await self._take_over()

    async def _take_over(self) -> None:
        for name in await asyncio.to_thread(self._store.spool.names) if self._store.spool else ():
            is_new = name not in self._waiting and name not in self._given_up
            if is_new and kind_of(name) in self._handlers:
                self._wait(name, _Waiting())

    async def _retry(self) -> None:
        while self._waiting:
            await asyncio.sleep(RETRY_SECONDS)
            await asyncio.shield(self._flush())

    def _flush(self) -> asyncio.Task[None]:
        """However many turns ask, there is one pass at a time over what waits."""
        if self._flushing is None or self._flushing.done():
            self._flushing = asyncio.create_task(self._store_all())
        return self._flushing

    async def _store_all(self) -> None:
        for name, each in sorted(self._waiting.items()):
            if each.moving:
                await asyncio.wait([each.moving])
            try:
                await self._store.run(self._store_one, name, each.write)
            except HornbookError as error:
                if is_store_fault(error):
                    if not await self._try_a_write():
                        return
                    # One write that the store refuses must not hold up the others.
                    each.refusals += 1
                    if each.refusals > _MOST_REFUSALS:
                        self._give_up(name, "the store refuses it")
                    continue
            except Exception as error:
                self._give_up(name, type(error).__name__)
                continue
            if self._store.spool and not each.write:
                with suppress(OSError):
                    await asyncio.to_thread(self._store.spool.remove, name)
            self._waiting.pop(name, None)

    def _store_one(self, db: Connection, name: str, write: Write | None) -> None:
        if write is None and self._store.spool:
            write = self._store.spool.read(name)
        if write and not (write.subject and erasures.is_erased_since(db, write.subject, write.at)):
            self._handlers[write.kind](db, write.data)

    async def _try_a_write(self) -> bool:
        try:
            await self._store.run(insert_or_replace, salts, {"id": "probe", "salt": str(now())})
        except HornbookError:
            return False
        return True

    def _give_up(self, name: str, reason: str) -> None:
        """A file stays where it is, and the next process to start tries it again."""
        if (each := self._waiting.pop(name, None)) is None:
            return
        self._given_up.add(name)
        if each.write is None:
            _log.error("The record in %s was not stored: %s.", name, reason)
        else:
            _log.error(
                "A %s is lost: %s.", "concern" if each.write.is_concern else "record", reason
            )


def is_store_fault(error: HornbookError) -> bool:
    return error.code == "store_unavailable"
