"""A kernel machine, with what the kernel lacks: services, a clock, and tracing."""

import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeAlias

from hornbook._driver import spans
from hornbook._io import clock
from hornbook_kernel.events import Event
from hornbook_kernel.requests import Request
from hornbook_kernel.run.loaded import LoadedDocument
from hornbook_kernel.run.machine import Machine
from hornbook_kernel.values import Map

Service: TypeAlias = Callable[[Any], object]
"""A host's function. Each takes its own kind of request, which its name in `Services` gives."""


class Job:
    def __init__(
        self,
        start: Map,
        services: Mapping[str, Service],
        record: bool = False,
        loaded: LoadedDocument | None = None,
    ) -> None:
        self._began, self._began_monotonic = clock.now(), time.monotonic()
        self.machine = Machine(start | {"services": list(services)}, self._began, loaded=loaded)
        self.services = services
        self.record = record
        """Whether the caller wants the journal."""
        self.causes: dict[str, Exception] = {}
        """What services raised, by the message that the kernel was given."""
        self.on_cancel: Callable[[], None] = lambda: None
        self._spans = spans.Spans() if spans.is_recording() else None

    def now(self) -> int:
        """The time, which a change of the system's clock cannot move during a run."""
        return self._began + int(1000 * (time.monotonic() - self._began_monotonic))

    def span_of(self, request: Request) -> AbstractContextManager[object]:
        """Within this, the spans that a service starts are under the step that asked."""
        return self._spans.make_current(request) if self._spans else nullcontext()

    def take_events(self) -> list[Event]:
        events = self.machine.take_events()
        if self._spans:
            for event in events:
                self._spans.note(event)
            if self.machine.result is not None:
                self._spans.end(self.machine.result)
                self._spans = None
        return events

    def cancel(self) -> None:
        """End the machine, if it has not ended, and drop the events that nobody took."""
        self.machine.cancel()
        self.take_events()
        self.on_cancel()
