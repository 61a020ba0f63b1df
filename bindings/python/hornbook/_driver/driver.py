"""Serving a job's requests on an event loop, each as a task of its own."""

import asyncio
import re
from collections.abc import AsyncGenerator, Callable
from contextlib import AbstractContextManager, aclosing
from typing import Final, TypeVar

from hornbook._driver.call_queues import CallQueue, WorkerThread
from hornbook._driver.job import Job
from hornbook._driver.service_call import ServiceCall
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.events import Event
from hornbook_kernel.requests import Request
from hornbook_kernel.service_errors import SERVICES
from hornbook_kernel.values import Value, export

_Record = TypeVar("_Record", Request, Event)

_CREDENTIAL: Final = re.compile(r"\b(?:sk-|Bearer\s+|(?:api[_-]?)?key=)[^\s'\"&]+", re.I)


class Driver:
    def __init__(self, job: Job, open_queue: Callable[[], CallQueue]) -> None:
        self._job = job
        self._open_queue = open_queue
        self._tasks: list[asyncio.Task[None]] = []
        self.changed = asyncio.Event()
        job.on_cancel = self.changed.set

    async def progress(self) -> None:
        """Serve every new request, and wait until there is something for the caller to do."""
        for request in self._job.machine.take_requests():
            task = asyncio.create_task(self._serve_and_tell(request, self._job.span_of(request)))
            self._tasks.append(task)
        await self.changed.wait()
        self.changed.clear()
        for task in [task for task in self._tasks if task.done()]:
            self._tasks.remove(task)
            task.result()

    async def close(self) -> None:
        """Cancel whatever is still open."""
        for task in self._tasks:
            task.cancel()
        self._job.cancel()
        if self._tasks:
            await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _serve_and_tell(self, request: Request, span: AbstractContextManager[object]) -> None:
        try:
            await self._serve(request, span)
        finally:
            self.changed.set()

    async def _serve(self, request: Request, span: AbstractContextManager[object]) -> None:
        job = self._job

        def on_delta(text: str) -> None:
            job.machine.delta(request.id, text)
            self.changed.set()

        serving = ServiceCall(copy_for_host(request), self._open_queue, self.changed.set, on_delta)
        answer: Value | HornbookError
        try:
            with span:
                answer = await serving.answer(job.services[request.kind])
        except HornbookError as error:
            answer = error
        except Exception as error:
            cause = _CREDENTIAL.sub("[hidden]", f"{type(error).__name__}: {error}")
            answer = SERVICES[request.kind].failed(cause[:1000])
            job.causes[answer.message] = error
        if job.machine.result is None:
            job.machine.answer(request.id, answer, job.now())


async def drive_async(job: Job) -> AsyncGenerator[Event]:
    """The job's events, until it ends. Closing this cancels it."""
    driver = Driver(job, WorkerThread)
    try:
        while True:
            # A service may answer while the caller is busy with an event.
            ended = job.machine.result is not None
            events = job.take_events()
            for event in events:
                yield event
            if ended:
                return
            if not events:
                await driver.progress()
    finally:
        await driver.close()


async def finish_async(job: Job) -> Job:
    async with aclosing(drive_async(job)) as events:
        async for _ in events:
            pass
    return job


def copy_for_host(record: _Record) -> _Record:
    """A request or event as plain JSON data, which a host may keep or change."""
    return type(record)(**{name: export(value) for name, value in vars(record).items()})
