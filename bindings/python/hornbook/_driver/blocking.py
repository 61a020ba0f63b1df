"""The driver for a caller that waits.

The event loop is private, and runs only while the caller is waiting for the next event.
Sync services are called between those times, on the caller's thread, with no loop of ours
running there.
"""

import asyncio
from collections.abc import Callable, Coroutine, Generator
from concurrent.futures import ThreadPoolExecutor

from hornbook._driver.call_queues import CallQueue, WorkerThread
from hornbook._driver.driver import Driver
from hornbook._driver.job import Job
from hornbook_kernel.events import Event


def drive(job: Job, overlap: bool) -> Generator[Event]:
    """The job's events, until it ends. Closing this cancels it."""
    if job.machine.result is not None:
        yield from job.take_events()
        return
    here = CallQueue()
    driver = Driver(job, WorkerThread if overlap else lambda: here)
    loop = _PrivateLoop(interrupt=driver.changed.set)
    try:
        yield from job.take_events()
        while job.machine.result is None:
            loop.run(driver.progress())
            yield from job.take_events()
            here.run_waiting()
    finally:
        loop.run(driver.close())
        loop.close()
        here.run_waiting()


def finish(job: Job, overlap: bool) -> Job:
    for _ in drive(job, overlap):
        pass
    return job


class _PrivateLoop:
    """Runs on the caller's thread, unless a loop is running there already, as in a notebook."""

    def __init__(self, interrupt: Callable[[], None]) -> None:
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._loop = self._runner.get_loop()
        self._interrupt = interrupt
        self._beside = ThreadPoolExecutor(max_workers=1)

    def run(self, coroutine: Coroutine[object, None, None]) -> None:
        self._where_possible(lambda: self._runner.run(coroutine))

    def close(self) -> None:
        self._where_possible(self._runner.close)
        self._beside.shutdown()

    def _where_possible(self, function: Callable[[], None]) -> None:
        if not _loop_is_running():
            function()
            return
        try:
            self._beside.submit(function).result()
        except KeyboardInterrupt:
            self._loop.call_soon_threadsafe(self._interrupt)
            raise


def _loop_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
