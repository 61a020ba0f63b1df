"""One `POST` of a turn: from its body to its answer or its stream, and its line in the log."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator
from typing import Any, Final

from starlette.requests import Request
from starlette.responses import Response

from hornbook._http.callers import caller_left, hang_up
from hornbook._http.event_streams import comment, event_stream, json_event
from hornbook._http.log import log_line
from hornbook._http.responses import json_response
from hornbook.server.turns.runner import TurnRunner
from hornbook.server.turns.turn import Turn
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
        self._slug = slug
        self._began = time.monotonic()
        self._admitted: asyncio.Future[None] = asyncio.Future()
        self._frames: asyncio.Queue[bytes | None] = asyncio.Queue()

    @abstractmethod
    async def prepare(self) -> Turn: ...

    @abstractmethod
    def told(self, error: Exception) -> HornbookError:
        """As much of a failure as this caller may know."""

    @abstractmethod
    def envelope(self, error: HornbookError) -> Map: ...

    @abstractmethod
    def refusal(self, error: HornbookError) -> Response: ...

    def send(self, event: str, data: Map) -> None:
        self._frames.put_nowait(json_event(data, event))

    async def respond(self) -> Response:
        task = self._turns.begin(self._outcome())
        task.add_done_callback(lambda _: self._frames.put_nowait(None))
        either: list[asyncio.Future[Any]] = [task, self._admitted]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if self._admitted.done() and self.turn and self.turn.turn_request.stream:
            frames = self._stream(self.turn, task)
            return event_stream(frames, _STREAM_HEADERS, _KEEP_ALIVE, _KEEP_ALIVE_SECONDS)
        leaving = asyncio.create_task(hang_up(self.request))
        try:
            await asyncio.wait([task, leaving], return_when=asyncio.FIRST_COMPLETED)
        finally:
            leaving.cancel()
            self._caller_has_gone(task)
        outcome = await asyncio.shield(task)
        if isinstance(outcome, HornbookError):
            return self.refusal(outcome)
        return json_response(outcome, headers={"Cache-Control": "no-store"})

    async def _outcome(self) -> Map | HornbookError:
        outcome: Map | HornbookError
        try:
            self.turn = await self.prepare()
            outcome = await self._turns.play(self.turn, lambda: self._admitted.set_result(None))
        except asyncio.CancelledError:
            outcome = caller_left()
        except Exception as error:
            outcome = self.told(error)
        if self.is_logged:
            self._log(outcome)
        return outcome

    async def _stream(
        self, turn: Turn, task: asyncio.Task[Map | HornbookError]
    ) -> AsyncGenerator[bytes]:
        try:
            yield json_event({"object": "agent.run.started", **turn.started()}, "run.started")
            while frame := await self._frames.get():
                yield frame
        finally:
            self._caller_has_gone(task)
        if isinstance(outcome := task.result(), HornbookError):
            yield json_event({"status": outcome.status, **self.envelope(outcome)}, "run.failed")
        else:
            yield json_event(outcome, "run.completed")

    def _caller_has_gone(self, task: asyncio.Task[object]) -> None:
        if not (self.turn and self.turn.outlasts_caller):
            task.cancel()

    def _log(self, outcome: Map | HornbookError) -> None:
        ended: Map
        if isinstance(outcome, HornbookError):
            ended = {"run_id": None, "status": outcome.status, "code": outcome.code}
        else:
            # An answer that is given again had no run.
            result = self.turn.result if self.turn else None
            ended = {
                "run_id": outcome["run_id"],
                "status": 200,
                "review": result.review if result else outcome["review"],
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
