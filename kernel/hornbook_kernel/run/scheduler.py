"""Resumes tasks in an order that never depends on timing.

Two rules govern this file:

1. Ready tasks take turns, first come first served.
2. Only when no task is ready is an answer taken, and only the answer to the oldest open
   request. Answers that come early are held.

So several requests can be open at once, and the result is the same whichever is answered
first.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import Request, with_fields
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.tasks import Asking, Joining, Listener, Task
from hornbook_kernel.values import Map, Value


class CancelledError(Exception):
    """Raised in the root task. It is no `HornbookError`, so that no step goes on past it."""


@dataclass(frozen=True, slots=True)
class Exchange:
    """A request, the host's answer or error, and the time that the host stamped on it."""

    request: Request
    answer: Value | HornbookError
    at: int


@dataclass(slots=True)
class _ScheduledTask:
    """A task, and its place among the tasks that its parent waits for."""

    task: Task[Any]
    parent: "_ScheduledTask | None" = None
    position: int = 0
    results: list[object] = field(default_factory=list)
    awaited: int = 0


@dataclass(slots=True)
class OpenRequest:
    request: Request
    listener: Listener | None
    scheduled: _ScheduledTask
    held: Exchange | None = None


class Scheduler:
    def __init__(self, root: Task[Map], host: Host) -> None:
        self._host = host
        self._root = _ScheduledTask(root)
        self._ready: deque[tuple[_ScheduledTask, object]] = deque([(self._root, None)])
        self.open: dict[int, OpenRequest] = {}
        """Every request whose answer has not been taken, oldest first."""
        self.taken: list[Exchange] = []
        self.result: Map | None = None
        """What the root task returned, once it has."""

    def advance(self) -> None:
        """Go on until the root task ends or the oldest open request lacks its answer."""
        while self.result is None:
            if self._ready:
                self._resume(*self._ready.popleft())
                continue
            oldest = next(iter(self.open.values()))
            if oldest.held is None:
                return
            del self.open[oldest.request.id]
            self.taken.append(oldest.held)
            self._host.now = max(self._host.now, oldest.held.at)
            self._ready.append((oldest.scheduled, oldest.held.answer))

    def stop(self, reason: CancelledError) -> None:
        """Drop every open request, and raise the reason in the root task."""
        self.open.clear()
        self._ready.clear()
        self._resume(self._root, reason)

    def _resume(self, scheduled: _ScheduledTask, given: object) -> None:
        try:
            task = scheduled.task
            wait = task.throw(given) if isinstance(given, Exception) else task.send(given)
        except StopIteration as end:
            self._finish(scheduled, end.value)
        except HornbookError as error:
            if scheduled.parent is None:
                raise
            self._finish(scheduled, error)
        else:
            if isinstance(wait, Asking):
                request = with_fields(wait.request, id=len(self.taken) + len(self.open) + 1)
                self.open[request.id] = OpenRequest(request, wait.listener, scheduled)
            elif isinstance(wait, Joining):
                self._fork(scheduled, wait)
            else:
                self._ready.append((scheduled, None))

    def _fork(self, parent: _ScheduledTask, joining: Joining) -> None:
        parent.awaited = len(joining.tasks)
        parent.results = [None] * parent.awaited
        self._ready.extend(
            (_ScheduledTask(task, parent, i), None) for i, task in enumerate(joining.tasks)
        )
        if not parent.awaited:
            self._ready.append((parent, parent.results))

    def _finish(self, scheduled: _ScheduledTask, result: Any) -> None:
        parent = scheduled.parent
        if parent is None:
            self.result = result
            return
        parent.results[scheduled.position] = result
        parent.awaited -= 1
        if not parent.awaited:
            self._ready.append((parent, parent.results))
