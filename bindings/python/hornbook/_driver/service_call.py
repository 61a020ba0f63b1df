"""One request put to one service, sync or async, within its deadline and the size cap."""

import asyncio
import inspect
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator
from concurrent.futures import Future
from contextlib import aclosing
from contextvars import Context, copy_context
from functools import cached_property, partial
from typing import Final

from hornbook._driver.call_queues import CallQueue
from hornbook._driver.job import Service
from hornbook_kernel.chat.stream import StreamAssembler
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import ANSWER_SIZE, MIB
from hornbook_kernel.requests import ChatRequest, Request
from hornbook_kernel.service_errors import SERVICES
from hornbook_kernel.values import Value, adopt, as_map, size_of

_END: Final = object()


class ServiceCall:
    def __init__(
        self,
        request: Request,
        open_queue: Callable[[], CallQueue],
        on_blocked: Callable[[], None],
        on_delta: Callable[[str], None],
    ) -> None:
        self._request = request
        self._service = SERVICES[request.kind]
        self._open_queue = open_queue
        self._on_blocked = on_blocked
        self._on_delta = on_delta
        self._deadline = asyncio.get_running_loop().time() + request.timeout_ms / 1000

    async def answer(self, service: Service) -> Value:
        """The service's whole answer. Whatever it raises is raised here."""
        try:
            async with asyncio.timeout_at(self._deadline) as timeout:
                return await self._answer(service)
        except TimeoutError:
            if not (timeout.expired() or self._is_late()):
                raise
            raise self._service.timed_out(self._request.timeout_ms) from None
        finally:
            if "_call_queue" in vars(self):
                self._call_queue.release()

    async def _answer(self, service: Service) -> Value:
        is_async = _is_async(service)
        request = self._request
        answer = service(request) if is_async else await self._block(lambda: service(request))
        if inspect.isawaitable(answer):
            is_async, answer = True, await answer
        if not isinstance(request, ChatRequest) or not isinstance(answer, Iterator | AsyncIterator):
            self._check_time()
            return self._as_value(answer)
        # Some clients' streams are both kinds. Read one in the way that it was asked for.
        if isinstance(answer, Iterator) and not (is_async and isinstance(answer, AsyncIterator)):
            return await self._assemble(self._read_sync(answer))
        return await self._assemble(_read_async(answer))

    async def _assemble(self, chunks: AsyncGenerator[object]) -> Value:
        assembler, size = StreamAssembler(), 0
        async with aclosing(chunks):
            async for given in chunks:
                self._check_time()
                chunk = self._as_value(given)
                # The envelope that each chunk repeats is not part of the answer.
                size += size_of(as_map(chunk).get("choices", chunk), 2 * ANSWER_SIZE)
                if size > ANSWER_SIZE:
                    raise self._service.failed(f"its answer is over {ANSWER_SIZE // MIB} MiB.")
                if text := assembler.add(chunk):
                    self._on_delta(text)
                # A stream that never waits must still let others run, and be cancelled.
                await asyncio.sleep(0)
        return assembler.finish()

    async def _read_sync(self, stream: Iterator[object]) -> AsyncGenerator[object]:
        try:
            while (chunk := await self._block(lambda: next(stream, _END))) is not _END:
                yield chunk
        finally:
            self._submit(getattr(stream, "close", lambda: None))

    def _block(self, function: Callable[[], object]) -> "asyncio.Future[object]":
        future = self._submit(function)
        self._on_blocked()
        return asyncio.wrap_future(future)

    def _submit(self, function: Callable[[], object]) -> "Future[object]":
        return self._call_queue.submit(partial(self._context.run, function))

    @cached_property
    def _context(self) -> Context:
        """A sync service sees the request's context, with its span, on whichever thread."""
        return copy_context()

    @cached_property
    def _call_queue(self) -> CallQueue:
        return self._open_queue()

    def _check_time(self) -> None:
        """No timer can fire while a sync service holds the thread, so look at the clock too."""
        if self._is_late():
            raise TimeoutError

    def _is_late(self) -> bool:
        return asyncio.get_running_loop().time() > self._deadline

    def _as_value(self, answer: object) -> Value:
        try:
            return adopt(answer.model_dump() if hasattr(answer, "model_dump") else answer)
        except HornbookError as error:
            raise self._service.failed(error.message) from None


async def _read_async(stream: AsyncIterator[object]) -> AsyncGenerator[object]:
    try:
        async for chunk in stream:
            yield chunk
    finally:
        close = getattr(stream, "aclose", None) or getattr(stream, "close", lambda: None)
        if inspect.isawaitable(closing := close()):
            await closing


def _is_async(service: Service) -> bool:
    return _is_async_function(service) or _is_async_function(type(service).__call__)


def _is_async_function(function: object) -> bool:
    return inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
