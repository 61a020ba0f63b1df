"""A caller that leaves before it has its answer."""

import asyncio
from collections.abc import Coroutine
from typing import TypeVar

from starlette.requests import Request

from hornbook_kernel.errors import HornbookError

_T = TypeVar("_T")


async def hang_up(request: Request) -> None:
    """Ends when the caller has left. Await it only once the body has been read."""
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def unless_caller_leaves(work: Coroutine[None, None, _T], request: Request) -> _T:
    """Do the work. If the caller leaves first, stop it and raise `client_closed_request`."""
    working, leaving = asyncio.create_task(work), asyncio.create_task(hang_up(request))
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
    finally:
        leaving.cancel()
        if working.cancel():
            await asyncio.wait([working])
    if working.cancelled():
        raise caller_left()
    return working.result()


def caller_left() -> HornbookError:
    return HornbookError("client_closed_request", "The caller left.", 499)
