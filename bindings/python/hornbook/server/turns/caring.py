"""A message that no agent will answer is still read, recorded and given the caring line.

That covers a full server, a learner past a limit, a missing model and a store that is down.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import Final, Literal, NamedTuple

from sqlalchemy import Connection

from hornbook._api.concerns import screen_async
from hornbook._http.rates import PerMinute
from hornbook._io.agents import ServedAgent
from hornbook._io.clock import now
from hornbook._store import concerns, evidence, unanswered
from hornbook._store.backlog import Backlog
from hornbook._store.concerns import Writing
from hornbook._store.evidence import Evidence
from hornbook.server.packages.snapshot import LibrarySnapshot
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.safety import ConcernWatch, caring_line
from hornbook_kernel.trace_records import make_input_step, make_review_step
from hornbook_kernel.values import Map, iso_time

# These messages are past every other limit, so what they cost has limits of its own.
SCREENED_A_MINUTE: Final = 120
SCREENED_A_MINUTE_EACH: Final = 5
RECORDED_A_MINUTE_EACH: Final = 600


class Sender(NamedTuple):
    learner: str | None
    conversation: str | None
    section: str | None = None
    key: str | None = None
    """The digest of the id under which the message may be sent again."""


@dataclass(frozen=True, kw_only=True)
class RefusedMessage(ABC):
    snapshot: LibrarySnapshot
    agent: ServedAgent
    activity: str
    origin: Literal["api", "page", "try_out"]
    message: str
    caller: Hashable
    """Who sent it, as far as can be told without the store."""
    address: str
    stream: bool
    leaves_evidence: bool = True

    @abstractmethod
    def find_sender(self, db: Connection) -> Sender:
        """Raises for someone who may not write here, and nothing is then recorded."""

    @abstractmethod
    def answer(self, run_id: str, line: str, concern: Map) -> Map:
        """The body of a completed turn whose reply is this line."""

    def keep_answer(self, db: Connection, sender: Sender, answer: Map) -> bool:
        """Store it for a message that comes again. False if the message has an answer already."""
        return True


class Care:
    def __init__(self, backlog: Backlog) -> None:
        self._backlog = backlog
        self._screened = PerMinute(SCREENED_A_MINUTE)
        self._screened_each = PerMinute(SCREENED_A_MINUTE_EACH)
        self._recorded_each = PerMinute(RECORDED_A_MINUTE_EACH)

    async def answer(
        self, refused: RefusedMessage, run_id: str, has_run: bool, screened: Map | None
    ) -> Map | None:
        """The caring answer to a clear concern. With None, the refusal stands.

        `screened` is any concern that the screen has already found in the message.
        """
        safety = refused.snapshot.safety
        watch = await asyncio.to_thread(safety.read, refused.message)
        watch.add(screened)
        if not (watch.flagged or has_run or screened):
            await self._screen(refused, watch)
        if (concern := watch.to_json()) is None:
            return None
        wording = safety.wording_for(refused.agent.package.document)
        line = caring_line(wording, watch.language) if watch.flagged else None
        if refused.origin != "try_out" and self._recorded_each.take(refused.address):
            at = now()
            with suppress(HornbookError):
                await self._backlog.keep(
                    lambda db: _record(db, refused, run_id, at, concern, line), is_concern=True
                )
        return None if line is None else refused.answer(run_id, line, concern)

    async def _screen(self, refused: RefusedMessage, watch: ConcernWatch) -> None:
        snapshot = refused.snapshot
        if (
            snapshot.has_screen
            and self._screened_each.take(refused.caller)
            and self._screened.take(None)
        ):
            with suppress(HornbookError):
                watch.add(await screen_message(snapshot, refused.message))


async def screen_message(snapshot: LibrarySnapshot, message: str) -> Map | None:
    """The message's concern, by the word lists and the screen. A screen that fails adds nothing."""
    result = await screen_async(message, services=snapshot.shared, **snapshot.safety.options())
    concern: Map | None = result["concern"]
    return concern


def _record(
    db: Connection, refused: RefusedMessage, run_id: str, at: int, concern: Map, line: str | None
) -> None:
    """A message that was given the line is a turn like any other in the learner's record."""
    learner, conversation, section, key = sender = refused.find_sender(db)
    place, message = refused.activity, refused.message
    said = Writing(activity=place, learner=learner, conversation=conversation, words=message, at=at)
    concerns.add(db, concerns.new_id(key) if key else run_id, said, concern)
    if line is None or not refused.leaves_evidence or evidence.has_run(db, run_id):
        return
    unanswered.remove(db, run_id)
    if not refused.keep_answer(db, sender, refused.answer(run_id, line, concern)):
        return
    both: Map = {"run_id": run_id, "started_at": iso_time(at)}
    review: Map = {"outcome": "attention", "content": line, "attempt_details": []}
    run: Map = {
        "label": " ".join(filter(None, (learner, iso_time(at)))),
        "agent": refused.agent.name,
        "output": {"text": line},
        "steps": [make_input_step(message), make_review_step(review, message)],
    }
    items = [Evidence("run", place, learner, at, both | run)]
    if learner:
        turn: Map = {"conversation_id": conversation, "message": message, "reply": line}
        turns = [both | turn | {"vetting": "attention"}]
        items.append(Evidence.record(place, learner, section, turns=turns))
    evidence.add(db, items, evidence.Origin(refused.origin, conversation, run_id))
