"""Holding a ticket or a key in the store for as long as a turn runs."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

from sqlalchemy import Connection

from hornbook._store import Store
from hornbook._store.conversations import LEASE_MS
from hornbook_kernel.errors import HornbookError

_Lease = TypeVar("_Lease")


@dataclass
class HeldLease:
    give_back: Callable[[Connection], None]
    is_given_back: bool = False
    """Set by a holder that has called `give_back` in a transaction of its own."""


@asynccontextmanager
async def hold_lease(
    store: Store,
    lease: _Lease,
    renew: Callable[[Connection, _Lease], None],
    give_back: Callable[[Connection, _Lease], None],
) -> AsyncIterator[HeldLease]:
    """If the store cannot be reached, the lease just expires."""

    async def keep_renewing() -> None:
        while True:
            await asyncio.sleep(LEASE_MS / 4000)
            with suppress(HornbookError):
                await store.run(renew, lease)

    renewing = asyncio.create_task(keep_renewing())
    held = HeldLease(lambda db: give_back(db, lease))
    try:
        yield held
    finally:
        renewing.cancel()
        if not held.is_given_back:
            with suppress(HornbookError):
                await store.run(held.give_back)
