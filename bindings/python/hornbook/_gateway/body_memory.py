"""The memory that the bodies of all calls may take together, whether they wait or run.

A large call that does not fit waits with its body unread, which costs no memory.
"""

import asyncio
from contextlib import ExitStack
from typing import Final

from starlette.requests import Request

from hornbook._http.bodies import count_values, parse_object, read_json_bytes
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import MIB
from hornbook_kernel.values import Map

MOST_BYTES: Final = 256 * MIB
SMALL_BYTES: Final = 64 * 1024
"""A body this small is not counted, so that no number of large calls can keep a message out."""

_BYTES_A_VALUE: Final = 64
"""About what a number, or an empty list or object, takes once it is parsed."""


class BodyMemory:
    def __init__(self, most_body_bytes: int, wait_seconds: float) -> None:
        self._most_body_bytes = most_body_bytes
        self._wait_seconds = wait_seconds
        self._free = max(MOST_BYTES, 2 * most_body_bytes)
        self._freed = asyncio.Event()
        self._line = asyncio.Lock()

    async def read(self, request: Request, held: ExitStack) -> Map:
        """Read a call's body, which is counted until `held` closes. Raises `too_many_calls`."""
        most, declared = self._most_body_bytes, request.headers.get("content-length", "")
        # A length past the limit is refused unread, and a body with no length may reach the limit.
        expected = int(declared[:20]) if declared.isdecimal() else most
        with ExitStack() as reading:
            await self._take(expected if expected <= most else 0, reading)
            content = await read_json_bytes(request, most, "request_too_large")
        size = max(len(content), _BYTES_A_VALUE * count_values(content, "request_too_large"))
        if size > max(SMALL_BYTES, self._free):
            raise _full()
        self._hold(size, held)
        return parse_object(content)

    async def _take(self, size: int, held: ExitStack) -> None:
        if size > SMALL_BYTES:
            try:
                async with asyncio.timeout(self._wait_seconds), self._line:
                    while size > self._free:
                        self._freed.clear()
                        await self._freed.wait()
            except TimeoutError:
                raise _full() from None
            self._hold(size, held)

    def _hold(self, size: int, held: ExitStack) -> None:
        if size > SMALL_BYTES:
            self._free -= size
            held.callback(self._give_back, size)

    def _give_back(self, size: int) -> None:
        self._free += size
        self._freed.set()


def _full() -> HornbookError:
    return HornbookError("too_many_calls", "The gateway is full. Try again shortly.", 429)
