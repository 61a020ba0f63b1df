"""Holding turns' claims and tickets in the store for as long as the turns run.

Stop may reach another replica, so it is heard through the store too: it takes the turn's claim.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Final

from sqlalchemy import Connection

from hornbook._store import Store, conversations, idempotency
from hornbook._store.conversations import Ticket
from hornbook._store.idempotency import Claim
from hornbook_kernel.errors import HornbookError

_POLL_SECONDS: Final = 0.5


@dataclass(eq=False)
class Lease:
    claim: Claim | None
    ticket: Ticket | None
    on_stop: Callable[[], None] | None
    """Called once, if the claim is taken away."""


class Leases:
    """One task looks after every lease of this process. With the store down, they just expire."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._renewed_at: dict[Lease, float] = {}
        self._tending: asyncio.Task[None] | None = None

    def hold(self, lease: Lease) -> None:
        self._renewed_at[lease] = time.monotonic()
        loop = asyncio.get_running_loop()
        if self._tending is None or self._tending.done() or self._tending.get_loop() is not loop:
            self._tending = loop.create_task(self._tend())

    async def end(self, lease: Lease, is_given_back: bool) -> None:
        del self._renewed_at[lease]
        if not is_given_back:
            with suppress(HornbookError):
                await self._store.run(_give_back, lease)

    def close(self) -> None:
        if self._tending:
            self._tending.cancel()

    async def _tend(self) -> None:
        while True:
            await asyncio.sleep(min(_POLL_SECONDS, conversations.LEASE_MS / 8000))
            if not self._renewed_at:
                return
            with suppress(HornbookError):
                await self._hear_stops()
                await self._renew()

    async def _hear_stops(self) -> None:
        watched = {each.claim: each for each in self._renewed_at if each.claim and each.on_stop}
        for claim in await self._store.run(idempotency.not_held, list(watched)) if watched else ():
            lease = watched[claim]
            on_stop, lease.on_stop = lease.on_stop, None
            if on_stop and lease in self._renewed_at:
                on_stop()

    async def _renew(self) -> None:
        before = time.monotonic() - conversations.LEASE_MS / 4000
        if due := [lease for lease, at in self._renewed_at.items() if at < before]:
            self._renewed_at |= dict.fromkeys(due, time.monotonic())
            await self._store.run(_renew, due)


def _renew(db: Connection, leases: list[Lease]) -> None:
    for lease in leases:
        if lease.claim:
            idempotency.renew(db, lease.claim)
        if lease.ticket:
            conversations.renew(db, lease.ticket)


def _give_back(db: Connection, lease: Lease) -> None:
    if lease.claim:
        idempotency.release_claim(db, lease.claim)
    if lease.ticket:
        conversations.release_ticket(db, lease.ticket)
