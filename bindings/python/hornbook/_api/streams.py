"""A run's events as they happen, with its result at the end."""

from functools import cached_property
from typing import Self

from hornbook._api.results import RunResult, run_result
from hornbook._driver import Job, copy_for_host, drive, drive_async
from hornbook_kernel.events import Event


class _Stream:
    def __init__(self, job: Job, drafts: bool) -> None:
        self._job = job
        self._drafts = drafts
        self._closed = False

    @cached_property
    def result(self) -> RunResult:
        """The turn's result, once the stream has ended.

        Raises `RunError` if it was closed early.
        """
        return run_result(self._job)

    def _shows(self, event: Event) -> bool:
        return event.for_learner or self._drafts

    def _raise_if_failed(self) -> None:
        if not self._closed:
            self._closed = True
            _ = self.result


class AgentStream(_Stream):
    """An iterator over the events of one turn, as they happen.

    Use it in a `with` block, so that the turn is cancelled if you stop reading. When the events
    end, `result` holds the turn's result. If the turn fails, iterating raises `RunError`.
    """

    def __init__(self, job: Job, drafts: bool, overlap: bool) -> None:
        super().__init__(job, drafts)
        self._events = drive(job, overlap)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Event:
        for event in self._events:
            if self._shows(event):
                return copy_for_host(event)
        self._raise_if_failed()
        raise StopIteration

    def close(self) -> None:
        """Stop the run, and cancel every open request."""
        self._closed = True
        self._events.close()
        self._job.cancel()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncAgentStream(_Stream):
    """An async iterator over the events of one turn. It works as `AgentStream` does."""

    def __init__(self, job: Job, drafts: bool) -> None:
        super().__init__(job, drafts)
        self._events = drive_async(job)
        self._reading = False

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Event:
        self._reading = True
        try:
            async for event in self._events:
                if self._shows(event):
                    return copy_for_host(event)
        finally:
            self._reading = False
        self._raise_if_failed()
        raise StopAsyncIteration

    async def aclose(self) -> None:
        """Stop the run, and cancel every open request."""
        self._closed = True
        self._job.cancel()
        # If another task is reading, the cancellation has woken it, and it closes the driver.
        if not self._reading:
            await self._events.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
