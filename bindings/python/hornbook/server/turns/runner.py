"""One turn on a server: admitted, run in its conversation's order, and stored before it is told."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import Final, TypeVar

from hornbook._api.loaded_agent import Agent, RunOptions
from hornbook._api.results import RunError, RunResult
from hornbook._http.metrics import Metrics
from hornbook._http.waiting import Places
from hornbook._io.clock import now
from hornbook._store import Store, conversations
from hornbook._store.backlog import Backlog
from hornbook._store.conversations import StoredConversation, Ticket
from hornbook._store.message_ages import Ages
from hornbook._store.retention import retention_cutoff
from hornbook.server.settings import Settings
from hornbook.server.turns import windows, writes
from hornbook.server.turns.caring import Care, read_message, screen_message
from hornbook.server.turns.ended_run import EndedRun
from hornbook.server.turns.leases import Lease, Leases
from hornbook.server.turns.loaded_agents import loaded_agent
from hornbook.server.turns.turn import Turn
from hornbook.server.turns.turn_writer import TurnWriter
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.step_protocol.conversation import Conversation
from hornbook_kernel.values import Map, as_map, as_maps, export, is_number

_T = TypeVar("_T")

_POLL_SECONDS: Final = 0.05


class TurnRunner:
    def __init__(self, settings: Settings, store: Store, metrics: Metrics) -> None:
        self._settings = settings
        self._store = store
        self.backlog = Backlog(store)
        for kind, handler in writes.HANDLERS.items():
            self.backlog.handle(kind, handler)
        self.care = Care(self.backlog)
        self.metrics = metrics
        self._places = Places(settings.max_runs, settings.max_wait, metrics)
        self._leases = Leases(store)
        self._under_way: set[asyncio.Task[object]] = set()
        self._latest_began = 0.0

    def begin(self, work: Coroutine[object, None, _T]) -> asyncio.Task[_T]:
        task = asyncio.create_task(work)
        self._under_way.add(task)
        self._latest_began = time.monotonic()
        task.add_done_callback(self._under_way.discard)
        return task

    async def finish(self) -> None:
        """Give the turns under way what is left of their time, and then stop them."""
        if self._under_way:
            left = self._latest_began + self._settings.grace_seconds - time.monotonic()
            _, late = await asyncio.wait(self._under_way, timeout=max(0, left))
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)
        self._leases.close()

    async def play(self, turn: Turn, open_stream: Callable[[], None]) -> Map:
        """The answer's body. `open_stream` is called once the caller's stream may begin."""
        watch = await read_message(turn.snapshot, turn.turn_request.message)
        writer = TurnWriter(turn, watch.to_json(), self._settings, self._store, self.backlog)
        run, lease, slot = None, None, ExitStack()
        try:
            if has_place := self._places.take_if_free():
                slot.callback(self._places.release)
                if turn.may_wait and not watch.flagged:
                    self.metrics.wait_seconds.observe(0)
            start = await writer.start(is_admitted=has_place)
            if start.earlier_answer:
                open_stream()
                return start.earlier_answer | {"replayed": True}
            lease, before = self._hold(turn, start.ticket), start.conversation
            if not has_place:
                await self._take_place(turn, open_stream, may_wait=not watch.flagged)
                slot.callback(self._places.release)
                before = await writer.admit()
            turn.admit()
            open_stream()
            if start.ticket and not before:
                before = await self._in_order(start.ticket, slot, may_wait=not watch.flagged)
            before = _as_senders(before, turn) if before else _new(turn)
            run = _begin(turn, before)
            return await self._run(turn, before, run, writer)
        except BaseException as error:
            is_stopped = isinstance(error, asyncio.CancelledError)
            if is_stopped and turn.snapshot.has_screen and not watch.flagged:
                self.begin(_screen_after_stop(turn, writer))
            if turn.is_admitted or is_stopped:
                await writer.fail(error, run)
            raise
        finally:
            slot.close()
            if lease:
                await self._leases.end(lease, writer.has_given_back)

    def _hold(self, turn: Turn, ticket: Ticket | None) -> Lease | None:
        if not (turn.claim or ticket):
            return None
        playing = asyncio.current_task()
        on_stop = partial(_stop, turn, playing) if turn.can_be_stopped and playing else None
        self._leases.hold(lease := Lease(turn.claim, ticket, on_stop))
        return lease

    async def _take_place(
        self, turn: Turn, open_stream: Callable[[], None], may_wait: bool
    ) -> None:
        """A clear concern is refused a place at once, and so is given the caring line at once."""
        has_waited, asked = False, turn.turn_request

        def on_wait() -> None:
            nonlocal has_waited
            has_waited = True
            turn.show_waiting(True)
            if turn.streams_while_waiting:
                open_stream()

        if may_wait and turn.may_wait:
            sender = asked.user or asked.conversation_id
            has_place = await self._places.take(sender, partial(_screen_in_queue, turn), on_wait)
        else:
            has_place = self._places.take_if_free()
        if not has_place:
            message = "The server is full. Try again shortly."
            raise HornbookError("rate_limit_exceeded", message, 429)
        if has_waited:
            turn.show_waiting(False)

    async def _in_order(
        self, ticket: Ticket, slot: ExitStack, may_wait: bool
    ) -> StoredConversation:
        """A learner in danger gets the caring line at once, and waits behind no other turn."""
        since = retention_cutoff(self._settings.keep_days)
        read = partial(self._store.run, conversations.read_if_first, ticket, since)
        if (kept := await read()) is None:
            if not may_wait:
                raise HornbookError("conversation_busy", "An earlier turn is still running.", 429)
            # One conversation's line must not fill the server.
            slot.close()
            while (kept := await read()) is None:
                await asyncio.sleep(_POLL_SECONDS)
            await self._places.take_again()
            slot.callback(self._places.release)
        return kept

    async def _run(
        self, turn: Turn, before: StoredConversation, run: EndedRun, writer: TurnWriter
    ) -> Map:
        turn_request, result = turn.turn_request, None
        try:
            with self.metrics.model_seconds.time():
                reply = await self._reply(turn, before)
            result = await turn.with_media(reply)
        finally:
            turn.media.discard(even_if_lasting=result is None)
        turn.result = result
        run = replace(
            run,
            conversation_id=before.id if turn_request.keeps_conversation else None,
            turn_index=_turns_in(before) + 1,
            ended=now(),
        )
        answer = turn.answer(run, result) | {"kept": True}
        if await writer.save(before, run, result, answer):
            return answer
        # A page can go on under an id that is not stored yet. An app would get a 404 for it.
        known = run.conversation_id if turn.needs_store else turn_request.conversation_id
        return answer | {"kept": False, "conversation_id": known}

    async def _reply(self, turn: Turn, before: StoredConversation) -> RunResult:
        settings, turn_request, graph = self._settings, turn.turn_request, turn.agent.graph
        own_limit = as_map(as_map(graph).get("run_limits")).get("timeout_seconds")
        safety = turn.snapshot.safety.options()
        options: RunOptions = {
            "wording": safety["wording"],
            "concern_phrases": safety["concern_phrases"],
            "screen_model": safety["screen_model"],
            "review_all": turn.snapshot.safety.review_all,
            "agent": turn.agent.ref,
            "conversation": windows.trim_for_run(before.content, graph)
            if before.turns
            else before.content,
            "context": turn_request.context,
            "teaching": turn_request.teaching,
            "section": turn_request.section,
            "learner": before.learner,
            "models": turn.snapshot.models,
            "prices": settings.prices,
            "silent": settings.silent,
            "code_checks": settings.code_checks,
            "context_window": settings.context_window,
            "timeout_seconds": min(
                settings.timeout, int(own_limit) if is_number(own_limit) else settings.timeout
            ),
            "services": turn.media.services() | turn.snapshot.services(turn.agent),
        }
        agent = loaded_agent(turn.snapshot, turn.agent)
        try:
            if turn_request.stream:
                result = await _streamed(turn, agent, options)
            else:
                result = await agent.run_async(turn_request.message, **options)
        except RunError as error:
            turn.cost = error.cost or 0
            raise
        turn.cost = result.cost or 0
        return result


async def _streamed(turn: Turn, agent: Agent, options: RunOptions) -> RunResult:
    stream = agent.stream_async(turn.turn_request.message, drafts=turn.sees_drafts, **options)
    try:
        async with stream:
            async for event in stream:
                turn.see(event)
    except asyncio.CancelledError:
        # The calls that were answered before a learner pressed Stop have been paid for.
        try:
            turn.cost = stream.result.cost or 0
        except RunError as stopped:
            turn.cost = stopped.cost or 0
        raise
    return stream.result


def _stop(turn: Turn, playing: asyncio.Task[object]) -> None:
    if turn.result is None:
        playing.cancel()


async def _screen_in_queue(turn: Turn) -> bool:
    """Whether the screen finds a clear concern that the word lists missed."""
    if turn.snapshot.has_screen:
        with suppress(HornbookError):
            turn.screened = await screen_message(turn.snapshot, turn.turn_request.message)
    return as_map(turn.screened).get("level") == "clear"


async def _screen_after_stop(turn: Turn, writer: TurnWriter) -> None:
    """Stopping a run stops its screen too, and the message must not go unread for that."""
    with suppress(HornbookError):
        if concern := await screen_message(turn.snapshot, turn.turn_request.message):
            await writer.raise_concern(concern)


def _as_senders(kept: StoredConversation, turn: Turn) -> StoredConversation:
    """A turn ahead in the line may have made the conversation someone's."""
    if kept.learner and turn.turn_request.user not in (None, kept.learner):
        raise conversations.not_found()
    return replace(kept, learner=kept.learner or turn.turn_request.user)


def _new(turn: Turn) -> StoredConversation:
    history, user = turn.turn_request.history, turn.turn_request.user
    content, ages = export(Conversation(history).to_json()), Ages([now()] * len(history))
    return StoredConversation(turn.conversation_id, turn.place, user, 0, content, ages)


def _begin(turn: Turn, before: StoredConversation) -> EndedRun:
    # Without a store, a user's label need not be fit to be a key.
    learner, asked = before.learner if turn.leaves_evidence else None, turn.turn_request
    return EndedRun(turn.run_id, turn.place, asked.conversation_id, asked, learner, now())


def _turns_in(kept: StoredConversation) -> int:
    """Its history may have begun with a caller's own, and may have lost its oldest."""
    history = as_maps(kept.content["history"])
    return max(kept.turns, sum(said["role"] == "user" for said in history))
