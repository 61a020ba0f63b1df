"""Where a sync service's code runs: never on an event loop, which it would block."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeAlias, TypeVar

_T = TypeVar("_T")
_Call: TypeAlias = tuple[Callable[[], object], "Future[Any]"]


class CallQueue:
    """Calls to be made in order on one thread: the one that calls `run_waiting`."""

    def __init__(self) -> None:
        self._calls: SimpleQueue[_Call | None] = SimpleQueue()

    def submit(self, function: Callable[[], _T]) -> "Future[_T]":
        future: Future[_T] = Future()
        self._calls.put((function, future))
        return future

    def run_waiting(self) -> None:
        while not self._calls.empty() and (call := self._calls.get()):
            _make(*call)

    def release(self) -> None:
        """One request has no more calls to make."""


class WorkerThread(CallQueue):
    """One request's own thread. It is a daemon, so a service that hangs cannot hold up exit."""

    def __init__(self) -> None:
        super().__init__()
        threading.Thread(target=self._work, daemon=True).start()

    def release(self) -> None:
        self._calls.put(None)

    def _work(self) -> None:
        while call := self._calls.get():
            try:
                _make(*call)
            except BaseException as error:
                # Such as SystemExit, which would end this thread with nobody told.
                call[1].set_exception(error)


def _make(function: Callable[[], _T], future: "Future[_T]") -> None:
    if not future.set_running_or_notify_cancel():
        return
    try:
        future.set_result(function())
    except StopIteration as error:
        # An asyncio future refuses to hold this one, and its waiter would hang.
        future.set_exception(RuntimeError(f"it raised {error!r}"))
    except Exception as error:
        future.set_exception(error)
