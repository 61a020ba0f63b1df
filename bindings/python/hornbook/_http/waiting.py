"""Places for the work that a host does at once, and a fair queue for them when all are taken.

Senders take turns, and each sender's own requests keep their order. So a sender with a hundred
requests in the queue holds up another sender by one.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Hashable
from typing import Final, TypeAlias

from hornbook._http.metrics import Metrics

MOST_AT_ONCE: Final = 500
WAIT_SECONDS: Final = 30
MOST_WAITING: Final = 2000

_Waiter: TypeAlias = asyncio.Future[bool]
"""Its result says whether it was given a place."""


class Places:
    def __init__(self, most: int, wait_seconds: float, metrics: Metrics) -> None:
        self._free = most
        self._wait_seconds = wait_seconds
        self._metrics = metrics
        self._lines: dict[Hashable, deque[_Waiter]] = {}
        """Each sender's waiters. The first sender is the next to be served."""
        self._waiting = 0
        self._readmitted: deque[_Waiter] = deque()

    def take_if_free(self) -> bool:
        """No place is free while anyone waits, so this passes nobody."""
        if not self._free:
            return False
        self._free -= 1
        self._metrics.running.inc()
        return True

    async def take(
        self,
        sender: Hashable,
        is_urgent: Callable[[], Awaitable[bool]],
        on_wait: Callable[[], None] = lambda: None,
    ) -> bool:
        """Whether a place was given in time. It must then be given back with `release`.

        `is_urgent` is asked during a wait, and ends it with no place if it answers true.
        """
        if self.take_if_free():
            self._metrics.wait_seconds.observe(0)
            return True
        if not (self._wait_seconds and self._make_room(sender)):
            return False
        loop, began = asyncio.get_running_loop(), time.monotonic()
        waiter: _Waiter = loop.create_future()
        self._lines.setdefault(sender, deque()).append(waiter)
        self._count_waiting(1)

        async def leave_if_urgent() -> None:
            if await is_urgent():
                self._turn_away(sender, waiter)

        timer = loop.call_later(self._wait_seconds, self._turn_away, sender, waiter)
        asking = loop.create_task(leave_if_urgent())
        try:
            on_wait()
            return await asyncio.shield(waiter)
        except BaseException:
            self._turn_away(sender, waiter)
            if waiter.result():
                self.release()
            raise
        finally:
            timer.cancel()
            asking.cancel()
            self._metrics.wait_seconds.observe(time.monotonic() - began)

    async def take_again(self) -> None:
        """For work that lent its place. It has waited once, so it is next and is never refused."""
        if self.take_if_free():
            return
        waiter: _Waiter = asyncio.get_running_loop().create_future()
        self._readmitted.append(waiter)
        try:
            await asyncio.shield(waiter)
        except BaseException:
            if waiter.done():
                self.release()
            else:
                self._readmitted.remove(waiter)
            raise

    def release(self) -> None:
        if self._readmitted:
            self._readmitted.popleft().set_result(True)
        elif self._lines:
            line = self._lines.pop(sender := next(iter(self._lines)))
            line.popleft().set_result(True)
            self._count_waiting(-1)
            if line:
                self._lines[sender] = line
        else:
            self._free += 1
            self._metrics.running.dec()

    def _make_room(self, sender: Hashable) -> bool:
        """In a full queue, the sender with the most requests gives up their newest."""
        if self._waiting < MOST_WAITING:
            return True
        busiest, line = max(self._lines.items(), key=lambda each: len(each[1]))
        if len(line) <= len(self._lines.get(sender, ())) + 1:
            return False
        self._turn_away(busiest, line[-1])
        return True

    def _turn_away(self, sender: Hashable, waiter: _Waiter) -> None:
        if not waiter.done():
            waiter.set_result(False)
            self._lines[sender].remove(waiter)
            self._count_waiting(-1)
            if not self._lines[sender]:
                del self._lines[sender]

    def _count_waiting(self, change: int) -> None:
        self._waiting += change
        self._metrics.waiting.inc(change)
