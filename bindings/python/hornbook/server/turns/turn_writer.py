"""Storing one turn: the learner's words before it runs, and then its reply or its failure."""

import asyncio
import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from hornbook._api.results import RunError, RunResult
from hornbook._io.clock import now
from hornbook._store import Store, conversations, idempotency
from hornbook._store.backlog import Backlog, is_store_fault
from hornbook._store.conversations import StoredConversation, Ticket
from hornbook._store.retention import retention_cutoff
from hornbook._store.spool import Write
from hornbook.server.settings import Settings
from hornbook.server.turns import windows, writes
from hornbook.server.turns.ended_run import EndedRun
from hornbook.server.turns.turn import Turn
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Start:
    """What the store says to a turn as it begins."""

    earlier_answer: Map | None = None
    """The answer that the turn's key already has. The turn is then not played."""
    ticket: Ticket | None = None
    conversation: StoredConversation | None = None
    """The ticket's conversation, if the turn was admitted and no other is ahead in it."""


class TurnWriter:
    """Each method is one transaction, which waits in the backlog if the store is down."""

    def __init__(
        self, turn: Turn, concern: Map | None, settings: Settings, store: Store, backlog: Backlog
    ) -> None:
        """`concern` is what the word lists found in the message."""
        self._turn = turn
        self._concern = concern
        self._settings = settings
        self._store = store
        self._backlog = backlog
        self._at = now()
        self._since = retention_cutoff(settings.keep_days)
        self._ticket: Ticket | None = None
        self._has_stored_words = False
        self._has_ended = False
        self.has_given_back = False
        """Whether storing the turn gave back its claim and ticket, or will do so."""

    async def start(self, is_admitted: bool) -> Start:
        """Take the turn's claim and ticket. A turn that has a place is admitted in the same step.

        Raises if the turn is refused, and nothing is then stored.
        """
        turn, asked = self._turn, self._turn.turn_request
        if not (turn.claim or asked.conversation_id):
            return Start(conversation=await self.admit() if is_admitted else None)
        message, ticket = self._message(), None

        def write(db: Connection) -> Start:
            nonlocal ticket
            writes.hold_learner(db, message)
            if turn.claim and (earlier := idempotency.claim(db, turn.claim)):
                return Start(earlier)
            if asked.conversation_id:
                place = (asked.conversation_id, turn.place, asked.user)
                ticket = conversations.take_ticket(db, *place, self._since)
            return Start(None, ticket, self._admit(db, message, ticket) if is_admitted else None)

        start = await self._store.run(write)
        self._ticket = start.ticket
        self._has_stored_words = is_admitted and message["keeps_words"]
        return start

    async def admit(self) -> StoredConversation | None:
        """Count the turn and store its words. Gives its conversation, if no turn is ahead in it.

        Raises if the turn is refused, and nothing is then stored.
        """
        message = self._message()

        def write(db: Connection) -> StoredConversation | None:
            writes.hold_learner(db, message)
            return self._admit(db, message, self._ticket)

        try:
            kept = await self._store.run(write)
        except HornbookError as error:
            if self._turn.needs_store or not is_store_fault(error):
                raise
            await self._backlog.add(self._write("message", message), error)
            return None
        self._has_stored_words = message["keeps_words"]
        return kept

    async def raise_concern(self, concern: Map) -> None:
        """Record what a screen found after the turn had ended."""
        if concern != self._concern:
            self._concern = concern
            with suppress(HornbookError):
                message = self._message() | {"keeps_words": False}
                await self._backlog.keep(self._write("message", message))

    async def save(
        self, before: StoredConversation, run: EndedRun, result: RunResult, answer: Map
    ) -> bool:
        """Say whether the turn is in the store, and in its conversation, by now."""
        turn, self._concern = self._turn, result.concern
        answered = writes.AnsweredTurn(
            message=self._message(),
            learner=run.learner,
            charge=turn.charge(),
            conversation=_after(before, run, result) if run.conversation_id else None,
            run=run.completed(result),
            media_folder=turn.media.kept_folder,
            records=turn.records(run, result),
            ticket=vars(self._ticket) if self._ticket else None,
            claim=vars(turn.claim) if turn.claim else None,
            claims_answer=answer if turn.claim and turn.keeps_claim else None,
        )
        self._has_ended = True
        await self._backlog.catch_up()
        try:
            is_saved = await self._store_or_leave(answered)
        except HornbookError as error:
            _log.warning("The run %s was not kept. %s", run.id, error)
            return False
        self.has_given_back = True
        turn.is_kept = is_saved
        return is_saved

    async def fail(self, error: BaseException, run: EndedRun | None) -> None:
        """Note why there is no reply. `run` is None if the turn never began to run."""
        if self._has_ended:
            return
        turn, failed_run = self._turn, None
        if run and isinstance(error, RunError):
            self._concern, failed_run = error.concern, replace(run, ended=now()).failed(error)
        failed = writes.FailedTurn(
            message=self._message(),
            learner=run.learner if run else None,
            charge=turn.charge(),
            cause=_cause(error),
            run=failed_run,
            undone=turn.undone_by_failure if failed_run else None,
        )
        self._has_ended = True
        with suppress(HornbookError):
            is_stored = await self._backlog.keep(self._write("failed_turn", failed))
            turn.is_kept = is_stored and failed_run is not None

    def _admit(
        self, db: Connection, message: writes.Message, ticket: Ticket | None
    ) -> StoredConversation | None:
        self._turn.count(db)
        writes.add_message(db, message)
        return conversations.read_if_first(db, ticket, self._since) if ticket else None

    async def _store_or_leave(self, answered: writes.AnsweredTurn) -> bool:
        """A reply waits a little for a database that is restarting, unless it raised a concern."""
        write, began = self._write("answered_turn", answered), time.monotonic()
        save = writes.save_unless_stopped
        while True:
            try:
                return await self._store.run(save, answered, self._turn.can_be_stopped)
            except asyncio.CancelledError:
                if self._concern:
                    self._backlog.add_now(write)
                raise
            except HornbookError as error:
                if not is_store_fault(error):
                    raise
                if self._concern or not await self._backlog.wait_for_store(began):
                    await self._backlog.add(write, error)
                    return False
            save = writes.save_again

    def _message(self) -> writes.Message:
        turn, asked = self._turn, self._turn.turn_request
        return writes.Message(
            run=turn.run_id,
            activity=turn.activity,
            user=asked.user,
            enrolled=turn.enrolled_learner,
            named_conversation=asked.conversation_id,
            conversation=turn.conversation_id if asked.keeps_conversation else None,
            words=asked.message,
            at=self._at,
            keeps_words=bool(turn.leaves_evidence and turn.is_a_learners and asked.message),
            has_stored_words=self._has_stored_words,
            # It may wait for a whole line of turns before its own time begins.
            seconds=conversations.MOST_IN_LINE * self._settings.grace_seconds,
            concern_id=turn.concern_id,
            concern=self._concern if turn.is_a_learners else None,
            is_store_in_memory=not self._settings.keeps_conversations,
        )

    def _write(self, kind: str, data: Mapping[str, object]) -> Write:
        subject = self._turn.turn_request.user or self._turn.conversation_id
        return Write(kind, data, subject, bool(self._concern))


def _after(before: StoredConversation, run: EndedRun, result: RunResult) -> dict[str, object]:
    content = windows.trim_for_store(before.content, result.conversation)
    ages = before.ages.after_turn(content, run.started)
    return vars(before) | {"content": content, "ages": vars(ages)}


def _cause(error: BaseException) -> tuple[str, str]:
    if isinstance(error, HornbookError):
        return error.code, error.message
    if isinstance(error, asyncio.CancelledError):
        return writes.STOPPED
    return "server_error", f"The server met an unexpected error ({type(error).__name__})."
