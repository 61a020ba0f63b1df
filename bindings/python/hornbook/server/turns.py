"""One turn on a server: admitted, run in its conversation's order, and stored before it is told."""

import asyncio
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Final

from sqlalchemy import Connection

from hornbook._results import RunError, RunResult
from hornbook._runs import RunOptions, run_agent_async, stream_agent_async
from hornbook.server import windows
from hornbook.server.agents import ServedAgent
from hornbook.server.leases import holding
from hornbook.server.media import RunMedia
from hornbook.server.run_request import RunRequest
from hornbook.server.settings import Settings
from hornbook.server.shapes import EndedRun, Json
from hornbook.services import Services
from hornbook.store import Store, conversations, evidence, idempotency, runs
from hornbook.store.conversations import Kept, Ticket
from hornbook.store.idempotency import Claim
from hornbook.store.retention import kept_since
from hornbook.store.tables import now
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.events import Event
from hornbook_kernel.step_protocol.conversation import Conversation
from hornbook_kernel.values import as_map, export, is_number

_RUNS_IN_MEMORY: Final = 500
_POLL_SECONDS: Final = 0.05


@dataclass
class Turn:
    agent: ServedAgent
    services: Services
    asked: RunRequest
    claim: Claim | None
    on_admitted: Callable[[], None]
    on_event: Callable[[Event], None]
    """Given only the events that are safe for a learner."""
    id: str = ""
    """Set once the run is kept, whether it completed or failed."""
    model_calls: int = 0


class Turns:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings = settings
        self._store = store
        self._running = 0

    async def play(self, turn: Turn) -> Json:
        """The answer's body. `on_admitted` is called once nothing is left to refuse at the door."""
        store, asked = self._store, turn.asked
        async with AsyncExitStack() as held:
            held.enter_context(self._slot())
            if turn.claim:
                if earlier := await store.run(idempotency.claim, turn.claim):
                    turn.on_admitted()
                    return earlier | {"replayed": True}
                lease = holding(store, turn.claim, idempotency.renew, idempotency.give_back)
                await held.enter_async_context(lease)
            ticket = None
            if asked.conversation_id:
                place = (asked.conversation_id, turn.agent.slug, asked.user)
                since = kept_since(self._settings.keep_days)
                ticket = await store.run(conversations.take_ticket, *place, since)
                lease = holding(store, ticket, conversations.renew, conversations.give_back)
                await held.enter_async_context(lease)
            turn.on_admitted()
            return await self._run(
                turn, await self._in_order(ticket, turn) if ticket else _new(turn)
            )

    @contextmanager
    def _slot(self) -> Iterator[None]:
        if self._running >= self._settings.max_runs:
            raise HornbookError(
                "rate_limit_exceeded", "The server is full. Try again shortly.", 429
            )
        self._running += 1
        try:
            yield
        finally:
            self._running -= 1

    async def _in_order(self, ticket: Ticket, turn: Turn) -> Kept:
        while (kept := await self._store.run(conversations.read_if_first, ticket)) is None:
            await asyncio.sleep(_POLL_SECONDS)
        # A turn ahead in the line may have made the conversation someone's.
        if kept.learner and turn.asked.user not in (None, kept.learner):
            raise conversations.not_found()
        return replace(kept, learner=kept.learner or turn.asked.user)

    async def _run(self, turn: Turn, before: Kept) -> Json:
        asked, run_id, started = turn.asked, f"agtr_{uuid.uuid4().hex}", now()
        media = RunMedia(self._settings.media_dir, run_id)
        # Without a store, a user's label need not be fit to be a key.
        learner = before.learner if self._settings.keeps_conversations else None
        run = EndedRun(run_id, turn.agent.slug, asked.conversation_id, asked, started, started)
        result = None
        try:
            result = await self._reply(turn, before, media.services() | turn.services)
            attachments = await media.for_caller(result.attachments)
        except RunError as error:
            with suppress(HornbookError):
                await self._store.run(
                    self._add_run, replace(run, ended=now()).failed(error), learner, None
                )
                turn.id = run_id
            raise
        finally:
            media.discard(even_if_lasting=result is None)
        result.to_json()["output"]["attachments"] = attachments
        result, turn.model_calls = replace(result, attachments=attachments), result.model_calls
        run = replace(
            run, conversation_id=before.id if asked.keeps_conversation else None, ended=now()
        )
        answer = run.answer(result) | {"kept": True}

        def save(db: Connection) -> None:
            if asked.keeps_conversation:
                content = windows.to_keep(before.content, result.conversation)
                conversations.save_turn(db, replace(before, content=content))
            if self._settings.keeps_conversations:
                evidence.add(db, run.evidence(result, learner), run.conversation_id)
            self._add_run(db, run.completed(result), learner, media.kept_folder)
            if turn.claim:
                idempotency.settle(db, turn.claim, answer, learner)

        try:
            await self._store.run(save)
        except HornbookError as error:
            print(f"The run {run_id} was not kept. {error}", file=sys.stderr)
            return answer | {"kept": False, "conversation_id": asked.conversation_id}
        turn.id = run_id
        return answer

    async def _reply(self, turn: Turn, before: Kept, services: Services) -> RunResult:
        settings, asked, graph = self._settings, turn.asked, turn.agent.graph
        own_limit = as_map(as_map(graph).get("run_limits")).get("timeout_seconds")
        options: RunOptions = {
            "agent": turn.agent.ref,
            "conversation": windows.to_read(before.content, graph)
            if before.turns
            else before.content,
            "context": asked.context,
            "section": asked.section,
            "learner": before.learner,
            "models": settings.models,
            "silent": settings.silent,
            "code_checks": settings.code_checks,
            "context_window": settings.context_window,
            "timeout_seconds": min(
                settings.timeout, int(own_limit) if is_number(own_limit) else settings.timeout
            ),
            "services": services,
        }
        document = turn.agent.package.document
        if not asked.stream:
            return await run_agent_async(document, asked.message, **options)
        async with stream_agent_async(document, asked.message, **options) as stream:
            async for event in stream:
                turn.on_event(event)
        return stream.result

    def _add_run(self, db: Connection, run: Json, learner: str | None, media: str | None) -> None:
        runs.add(db, run, learner, media)
        if not self._settings.keeps_conversations:
            runs.keep_newest(db, _RUNS_IN_MEMORY)


def _new(turn: Turn) -> Kept:
    content = export(Conversation(turn.asked.history).to_json())
    return Kept(f"agtc_{uuid.uuid4().hex}", turn.agent.slug, turn.asked.user, 0, content)
