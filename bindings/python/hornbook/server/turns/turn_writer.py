"""Storing one turn: the learner's words before it runs, and then its reply or its failure."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace
from typing import Final

from sqlalchemy import Connection

from hornbook._api.results import RunError, RunResult
from hornbook._io.clock import now
from hornbook._store import Store, concerns, conversations, idempotency, runs, unanswered
from hornbook._store.backlog import Backlog, is_store_fault
from hornbook._store.concerns import Writing
from hornbook._store.conversations import StoredConversation, Ticket
from hornbook._store.retention import retention_cutoff
from hornbook.server.settings import Settings
from hornbook.server.turns import windows
from hornbook.server.turns.ended_run import EndedRun
from hornbook.server.turns.leases import HeldLease
from hornbook.server.turns.turn import Turn
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map

_log = logging.getLogger(__name__)

_RUNS_IN_MEMORY: Final = 500
_STOPPED: Final = (
    "stopped",
    "The turn was stopped, either by its sender or because the server was shutting down.",
)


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
        self._keeps_words = bool(
            turn.leaves_evidence and turn.is_a_learners and turn.turn_request.message
        )
        self._has_stored_words = False
        self._has_ended = False
        self.leases: list[HeldLease] = []
        """These are given back in the transaction that saves the turn."""

    async def admit(self, ticket: Ticket | None) -> StoredConversation | None:
        """Gives the ticket's conversation, if no turn is ahead in it.

        Raises if the turn is refused, and nothing is then stored.
        """
        since = retention_cutoff(self._settings.keep_days)

        def write(db: Connection) -> StoredConversation | None:
            self._turn.hold_learner(db)
            self._turn.count(db)
            self._add_words(db)
            self._add_concern(db)
            return conversations.read_if_first(db, ticket, since) if ticket else None

        def write_late(db: Connection) -> None:
            if not self._has_ended:
                self._turn.hold_learner(db)
                self._add_words(db)
                self._add_concern(db)

        try:
            kept = await self._store.run(write)
        except HornbookError as error:
            if self._turn.needs_store or not is_store_fault(error):
                raise
            self._backlog.add(write_late, is_concern=bool(self._concern))
            return None
        self._has_stored_words = self._keeps_words
        return kept

    async def raise_concern(self, concern: Map) -> None:
        """Record what a screen found after the turn had ended."""

        def write(db: Connection) -> None:
            self._turn.hold_learner(db)
            self._add_concern(db)

        if concern != self._concern:
            self._concern = concern
            with suppress(HornbookError):
                await self._backlog.keep(write, is_concern=True)

    async def save(
        self, before: StoredConversation, run: EndedRun, result: RunResult, answer: Map
    ) -> bool:
        """Whether the turn is in the store, and in its conversation, by now."""
        turn, self._concern = self._turn, result.concern
        was_tried, is_in_conversation = False, True

        def write(db: Connection) -> None:
            nonlocal was_tried, is_in_conversation
            if was_tried and runs.exists(db, run.id):
                return
            turn.hold_learner(db)
            turn.charge(db)
            # By the time of a later try the turn has given up its claim, and the reply was sent.
            if not was_tried and turn.is_stopped(db):
                is_in_conversation = False
                unanswered.fail(db, run.id, *_STOPPED)
                self._add_concern(db)
                return
            if not unanswered.remove(db, run.id) and self._has_stored_words:
                raise _erased()
            if turn.turn_request.keeps_conversation:
                is_in_conversation = _save_conversation(db, before, result, run.started)
            turn.keep(db, run, result)
            self._add_run(db, run.completed(result), run.learner, turn.media.kept_folder)
            self._add_concern(db)
            if turn.claim and turn.keeps_claim and is_in_conversation:
                idempotency.settle(db, turn.claim, answer, run.learner)
            for lease in self.leases:
                lease.give_back(db)

        self._has_ended = True
        await self._backlog.catch_up()
        try:
            turn.is_kept = await self._backlog.keep(write, is_concern=bool(self._concern))
        except HornbookError as error:
            _log.warning("The run %s was not kept. %s", run.id, error)
        was_tried = True
        is_saved = turn.is_kept and is_in_conversation
        for lease in self.leases:
            lease.is_given_back = is_saved
        return is_saved

    async def fail(self, error: BaseException, run: EndedRun | None) -> None:
        """Note why there is no reply. `run` is None if the turn never began to run."""
        if self._has_ended:
            return
        turn, failed = self._turn, None
        if run and isinstance(error, RunError):
            self._concern, failed = error.concern, replace(run, ended=now()).failed(error)

        def write(db: Connection) -> None:
            turn.hold_learner(db)
            turn.charge(db)
            if not self._has_stored_words:
                self._add_words(db)
            if not unanswered.fail(db, turn.run_id, *_cause(error)) and self._has_stored_words:
                raise _erased()
            self._add_concern(db)
            if run and failed and not runs.exists(db, run.id):
                turn.keep_failure(db)
                self._add_run(db, failed, run.learner, None)
            if not self._settings.keeps_conversations:
                unanswered.keep_newest(db, _RUNS_IN_MEMORY)

        self._has_ended = True
        try:
            is_stored = await self._backlog.keep(write, is_concern=bool(self._concern))
        except HornbookError:
            return
        turn.is_kept = is_stored and failed is not None

    def _add_words(self, db: Connection) -> None:
        if self._keeps_words:
            # It may wait for a whole line of turns before its own time begins.
            seconds = conversations.MOST_IN_LINE * self._settings.grace_seconds
            unanswered.add(db, self._turn.run_id, self._writing(db), seconds)

    def _add_concern(self, db: Connection) -> None:
        if self._concern and self._turn.is_a_learners:
            concerns.add(db, self._turn.concern_id, self._writing(db), self._concern)

    def _writing(self, db: Connection) -> Writing:
        turn, asked = self._turn, self._turn.turn_request
        return Writing(
            activity=turn.activity,
            learner=learner_of(db, asked.user, asked.conversation_id),
            conversation=turn.conversation_id if asked.keeps_conversation else None,
            words=asked.message,
            at=self._at,
        )

    def _add_run(self, db: Connection, run: Map, learner: str | None, media: str | None) -> None:
        runs.add(db, run, learner, media)
        if not self._settings.keeps_conversations:
            runs.keep_newest(db, _RUNS_IN_MEMORY)


def learner_of(db: Connection, user: str | None, conversation: str | None) -> str | None:
    """Whom a message is from. Without a store, a user's label may be text that cannot be kept."""
    if user:
        return user if user.isprintable() else None
    return conversations.owner(db, conversation) if conversation else None


def _save_conversation(
    db: Connection, before: StoredConversation, result: RunResult, time: int
) -> bool:
    """False if a later turn has overtaken this one, whose other records are kept all the same."""
    content = windows.trim_for_store(before.content, result.conversation)
    ages = before.ages.after_turn(content, time)
    try:
        conversations.save_turn(db, replace(before, content=content, ages=ages))
    except HornbookError:
        if not conversations.exists(db, before.id):
            raise
        return False
    return True


def _cause(error: BaseException) -> tuple[str, str]:
    if isinstance(error, HornbookError):
        return error.code, error.message
    if isinstance(error, asyncio.CancelledError):
        return _STOPPED
    return "server_error", f"The server met an unexpected error ({type(error).__name__})."


def _erased() -> HornbookError:
    return HornbookError(
        "turn_erased", "The learner or the conversation was erased while this turn ran.", 404
    )
