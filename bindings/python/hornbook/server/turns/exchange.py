"""One `POST` of a turn: from its body to its answer or its stream, and its line in the log."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator
from typing import Any, Final

from starlette.requests import Request
from starlette.responses import Response

from hornbook._http.callers import caller_left, hang_up
from hornbook._http.event_streams import EventStream, comment, json_event
from hornbook._http.log import log_line
from hornbook._http.responses import json_response
from hornbook.server.turns.caring import RefusedMessage
from hornbook.server.turns.runner import TurnRunner
from hornbook.server.turns.turn import Turn, new_run_id
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map

_KEEP_ALIVE: Final = comment("keep-alive")
_KEEP_ALIVE_SECONDS: Final = 15
_STREAM_HEADERS: Final = {"Cache-Control": "no-cache, no-transform"}


class Exchange(ABC):
    """The turn is a task of its own, so that it can outlast its caller when it must."""

    is_logged = True

    def __init__(self, request: Request, turns: TurnRunner, slug: str) -> None:
        self.request = request
        self.request_id: str = request.state.request_id
        self.turn: Turn | None = None
        self._turns = turns
        self._cared_for: RefusedMessage | None = None
        self._slug = slug
        self._began = time.monotonic()
        self._opened: asyncio.Future[None] = asyncio.Future()
        self._frames: list[bytes] = []
        self._has_news = asyncio.Event()

    @abstractmethod
    async def prepare(self) -> Turn: ...

    @abstractmethod
    def refused_message(self, error: Exception) -> RefusedMessage | None:
        """The message that this error leaves unanswered, unless the caller must see the error."""

    @abstractmethod
    def told(self, error: Exception) -> HornbookError:
        """As much of a failure as this caller may know."""

    @abstractmethod
    def envelope(self, error: HornbookError) -> Map: ...

    @abstractmethod
    def refusal(self, error: HornbookError) -> Response: ...

    def send(self, event: str, data: Map) -> None:
        self._frames.append(json_event(data, event))
        self._has_news.set()

    async def respond(self) -> Response:
        task = self._turns.begin(self._outcome())
        task.add_done_callback(lambda _: self._has_news.set())
        either: list[asyncio.Future[Any]] = [task, self._opened]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if self._opened.done() and self.turn and self.turn.turn_request.stream:
            frames = self._stream(self.turn, task)
            return EventStream(frames, _STREAM_HEADERS, _KEEP_ALIVE, _KEEP_ALIVE_SECONDS)
        leaving = asyncio.create_task(hang_up(self.request))
        try:
            await asyncio.wait([task, leaving], return_when=asyncio.FIRST_COMPLETED)
        finally:
            leaving.cancel()
            self._caller_has_gone(task)
        outcome = await asyncio.shield(task)
        if isinstance(outcome, HornbookError):
            return self.refusal(outcome)
        if self._cared_for and self._cared_for.stream:
            frames = _whole_stream(outcome)
            return EventStream(frames, _STREAM_HEADERS, _KEEP_ALIVE, _KEEP_ALIVE_SECONDS)
        return json_response(outcome, headers={"Cache-Control": "no-store"})

    async def _outcome(self) -> Map | HornbookError:
        try:
            outcome = await self._play()
        except asyncio.CancelledError:
            outcome = caller_left()
        self._count(outcome)
        if self.is_logged:
            self._log(outcome)
        return outcome

    async def _play(self) -> Map | HornbookError:
        try:
            await self._turns.backlog.catch_up()
            self.turn = await self.prepare()
            return await self._turns.play(self.turn, self._open_stream)
        except Exception as error:
            told, refused = self.told(error), self.refused_message(error)
        if refused is None:
            return told
        run_id = self.turn.run_id if self.turn else new_run_id()
        has_run = bool(self.turn and self.turn.is_admitted)
        screened = self.turn.screened if self.turn else None
        # The concern is recorded even if its sender does not wait for the answer.
        caring = self._turns.begin(self._turns.care.answer(refused, run_id, has_run, screened))
        if (answer := await asyncio.shield(caring)) is None:
            return told
        self._cared_for = refused
        return answer

    def _open_stream(self) -> None:
        if not self._opened.done():
            self._opened.set_result(None)

    async def _stream(
        self, turn: Turn, task: asyncio.Task[Map | HornbookError]
    ) -> AsyncGenerator[bytes]:
        """Events that are ready together are sent together, since each write has its cost."""
        started = json_event({"object": "agent.run.started", **turn.started()}, "run.started")
        self._frames.insert(0, started)
        try:
            while not task.done():
                self._has_news.clear()
                if self._frames:
                    block, self._frames = b"".join(self._frames), []
                    yield block
                await self._has_news.wait()
        finally:
            self._caller_has_gone(task)
        if isinstance(outcome := task.result(), HornbookError):
            self.send("run.failed", {"status": outcome.status, **self.envelope(outcome)})
        else:
            self.send("run.completed", outcome)
        yield b"".join(self._frames)

    def _caller_has_gone(self, task: asyncio.Task[object]) -> None:
        if not (self.turn and self.turn.outlasts_caller):
            task.cancel()

    def _count(self, outcome: Map | HornbookError) -> None:
        if isinstance(outcome, HornbookError):
            self._turns.metrics.count_refusal(outcome.status)
        elif self._cared_for:
            self._turns.metrics.turns.labels("attention").inc()
        elif self.turn and self.turn.result:
            self._turns.metrics.turns.labels(self.turn.result.review).inc()

    def _log(self, outcome: Map | HornbookError) -> None:
        ended: Map
        if isinstance(outcome, HornbookError):
            ended = {"run_id": None, "status": outcome.status, "code": outcome.code}
        else:
            # The caring line for a refused message, and an answer that is given again, had no run.
            result = self.turn.result if self.turn else None
            review = "attention" if self._cared_for else outcome.get("review")
            ended = {
                "run_id": outcome["run_id"],
                "status": 200,
                "review": result.review if result else review,
                "model_calls": result.model_calls if result else 0,
                "tokens": result.usage["total"] if result else 0,
            }
        log_line(
            request_id=self.request_id,
            agent=self._slug,
            **ended,
            duration_ms=round(1000 * (time.monotonic() - self._began)),
            stream=bool(self.turn and self.turn.turn_request.stream),
        )


async def _whole_stream(answer: Map) -> AsyncGenerator[bytes]:
    about: Map = {name: answer[name] for name in ("agent", "conversation_id") if name in answer}
    yield json_event({"object": "agent.run.started", **about}, "run.started")
    yield json_event(answer, "run.completed")
