"""One `POST` of a run: from its body to its answer or its stream, and its line in the log."""

import asyncio
import hashlib
import json
import time
import uuid
from collections.abc import AsyncIterator
from typing import Any, Final

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from hornbook.hosting.bodies import read_object
from hornbook.hosting.callers import caller_left, hang_up
from hornbook.hosting.log import log_line
from hornbook.hosting.responses import json_response
from hornbook.server.agents import ServedAgent
from hornbook.server.errors import as_told, envelope, error_response
from hornbook.server.run_request import read_run_request
from hornbook.server.settings import Settings
from hornbook.server.shapes import Json
from hornbook.server.turns import Turn, Turns
from hornbook.services import Services
from hornbook.store.idempotency import Claim
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.events import Event, ReplyPiece, ReplyWithdrawn
from hornbook_kernel.values import Map

_KEEP_ALIVE_SECONDS: Final = 15
_STREAM_HEADERS: Final = {"Cache-Control": "no-cache, no-transform", "X-Accel-Buffering": "no"}


class Exchange:
    """The turn is a task of its own, so that it can outlast its caller when it must."""

    def __init__(
        self,
        request: Request,
        agent: ServedAgent,
        services: Services,
        settings: Settings,
        turns: Turns,
    ) -> None:
        self._request = request
        self._request_id: str = request.state.request_id
        self._agent = agent
        self._began = time.monotonic()
        self._turn: Turn | None = None
        self._admitted: asyncio.Future[None] = asyncio.Future()
        self._frames: asyncio.Queue[str | None] = asyncio.Queue()
        self.task = asyncio.create_task(self._outcome(services, settings, turns))
        self.task.add_done_callback(lambda _: self._frames.put_nowait(None))

    async def respond(self) -> Response:
        either: list[asyncio.Future[Any]] = [self.task, self._admitted]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if self._admitted.done() and self._turn and self._turn.asked.stream:
            return StreamingResponse(self._stream(), 200, _STREAM_HEADERS, "text/event-stream")
        leaving = asyncio.create_task(hang_up(self._request))
        try:
            await asyncio.wait([self.task, leaving], return_when=asyncio.FIRST_COMPLETED)
        finally:
            leaving.cancel()
            self._caller_has_gone()
        outcome = await asyncio.shield(self.task)
        if isinstance(outcome, HornbookError):
            return error_response(outcome, self._request_id, self._kept_id)
        return json_response(outcome)

    async def _outcome(
        self, services: Services, settings: Settings, turns: Turns
    ) -> Json | HornbookError:
        outcome: Json | HornbookError
        try:
            body = await read_object(self._request, settings.max_body, "agent_input_too_large")
            asked, claim = read_run_request(body, settings), self._claim(body)
            self._turn = Turn(
                self._agent, services, asked, claim, self._on_admitted, self._on_event
            )
            outcome = await turns.play(self._turn)
        except asyncio.CancelledError:
            outcome = caller_left()
        except Exception as error:
            outcome = as_told(error, self._request_id)
        self._log(outcome)
        return outcome

    async def _stream(self) -> AsyncIterator[str]:
        try:
            yield _frame("run.started", {"object": "agent.run.started", "agent": self._agent.slug})
            while frame := await self._next_frame():
                yield frame
        finally:
            self._caller_has_gone()
        if isinstance(outcome := self.task.result(), HornbookError):
            failure = envelope(outcome, self._request_id, self._kept_id)
            yield _frame("run.failed", {"status": outcome.status, **failure})
        else:
            yield _frame("run.completed", outcome)

    async def _next_frame(self) -> str | None:
        try:
            async with asyncio.timeout(_KEEP_ALIVE_SECONDS):
                return await self._frames.get()
        except TimeoutError:
            return ": keep-alive\n\n"

    def _on_admitted(self) -> None:
        self._admitted.set_result(None)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, ReplyPiece):
            self._frames.put_nowait(_frame("run.delta", {"text": event.text}))
        elif isinstance(event, ReplyWithdrawn):
            self._frames.put_nowait(_frame("run.reset", {}))

    def _caller_has_gone(self) -> None:
        """A turn that the caller can find again, by its conversation or its key, goes on."""
        if not (self._turn and (self._turn.asked.conversation_id or self._turn.claim)):
            self.task.cancel()

    def _claim(self, body: Map) -> Claim | None:
        if not (key := self._request.headers.get("idempotency-key")):
            return None
        asked = {name: value for name, value in body.items() if name != "stream"}
        return Claim(_digest([self._agent.slug, key]), _digest(asked), uuid.uuid4().hex)

    @property
    def _kept_id(self) -> str:
        return self._turn.id if self._turn else ""

    def _log(self, outcome: Json | HornbookError) -> None:
        ended: Json
        if isinstance(outcome, HornbookError):
            ended = {"run_id": None, "status": outcome.status, "code": outcome.code}
        else:
            calls = self._turn.model_calls if self._turn else 0
            tokens = 0 if outcome.get("replayed") else outcome["usage"]["total"]
            ended = {
                "run_id": outcome["run_id"],
                "status": 200,
                "model_calls": calls,
                "tokens": tokens,
            }
        log_line(
            request_id=self._request_id,
            agent=self._agent.slug,
            **ended,
            duration_ms=round(1000 * (time.monotonic() - self._began)),
            stream=bool(self._turn and self._turn.asked.stream),
        )


def _frame(event: str, data: Json) -> str:
    return f"event: {event}\ndata: {json.dumps(data, separators=(',', ':'))}\n\n"


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()
