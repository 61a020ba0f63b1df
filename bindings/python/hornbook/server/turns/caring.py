"""A message that no agent will answer is still read, recorded and given the caring line.

That covers a full server, a learner past a limit, a missing model and a store that is down.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar, Final, Literal, NamedTuple, TypedDict

from sqlalchemy import Connection

from hornbook._api.concerns import screen_async
from hornbook._http.rates import PerMinute
from hornbook._io.agents import ServedAgent
from hornbook._io.clock import now
from hornbook._store import concerns, evidence, unanswered
from hornbook._store.backlog import Backlog
from hornbook._store.concerns import Writing
from hornbook._store.evidence import Evidence
from hornbook._store.spool import Write
from hornbook._store.tables import lock_name
from hornbook.server.packages.snapshot import LibrarySnapshot
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.safety import ConcernWatch, caring_line
from hornbook_kernel.trace_records import make_input_step, make_review_step
from hornbook_kernel.values import Map, iso_time

# These messages are past every other limit, so what they cost has limits of its own.
SCREENED_A_MINUTE: Final = 120
SCREENED_A_MINUTE_EACH: Final = 5
RECORDED_A_MINUTE_EACH: Final = 600

_LONG_MESSAGE: Final = 1000


class Sender(NamedTuple):
    learner: str | None
    conversation: str | None
    section: str | None = None
    key: str | None = None
    """The digest of the id under which the message may be sent again."""


class Refusal(TypedDict):
    """A refused message that raised a concern, as data that can wait for the store."""

    run: str
    at: int
    activity: str
    agent: str
    origin: Literal["api", "page", "try_out"]
    message: str
    concern: Map
    line: str | None
    """The caring line, if the message was given it and that is to be recorded as a turn."""
    answer: Map | None
    sender: Map
    """What `describe_sender` gave."""


@dataclass(frozen=True, kw_only=True)
class RefusedMessage(ABC):
    kind: ClassVar[str]
    """It names the backlog's handler, which finds the sender and calls `record_refusal`."""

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
    subject: str | None = None
    """Its learner, or else its conversation or browser, as told without the store."""

    @abstractmethod
    def describe_sender(self) -> Map:
        """Give all that the handler needs in order to find the sender in the store."""

    @abstractmethod
    def answer(self, run_id: str, line: str, concern: Map) -> Map:
        """The body of a completed turn whose reply is this line."""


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
        watch = await read_message(refused.snapshot, refused.message)
        watch.add(screened)
        if not (watch.flagged or has_run or screened):
            await self._screen(refused, watch)
        if (concern := watch.to_json()) is None:
            return None
        wording = safety.wording_for(refused.agent.package.document)
        line = caring_line(wording, watch.language) if watch.flagged else None
        answer = None if line is None else refused.answer(run_id, line, concern)
        if refused.origin != "try_out" and self._recorded_each.take(refused.address):
            refusal = Refusal(
                run=run_id,
                at=now(),
                activity=refused.activity,
                agent=refused.agent.name,
                origin=refused.origin,
                message=refused.message,
                concern=concern,
                line=line if refused.leaves_evidence else None,
                answer=answer,
                sender=refused.describe_sender(),
            )
            with suppress(HornbookError):
                await self._backlog.keep(Write(refused.kind, refusal, refused.subject, True))
        return answer

    async def _screen(self, refused: RefusedMessage, watch: ConcernWatch) -> None:
        snapshot = refused.snapshot
        if (
            snapshot.has_screen
            and self._screened_each.take(refused.caller)
            and self._screened.take(None)
        ):
            with suppress(HornbookError):
                watch.add(await screen_message(snapshot, refused.message))


async def read_message(snapshot: LibrarySnapshot, message: str) -> ConcernWatch:
    """Read it with the word lists. A long one would hold up the event loop, so a thread does."""
    if len(message) <= _LONG_MESSAGE:
        return snapshot.safety.read(message)
    return await asyncio.to_thread(snapshot.safety.read, message)


async def screen_message(snapshot: LibrarySnapshot, message: str) -> Map | None:
    """The message's concern, by the word lists and the screen. A screen that fails adds nothing."""
    result = await screen_async(message, services=snapshot.shared, **snapshot.safety.options())
    concern: Map | None = result["concern"]
    return concern


def record_refusal(
    db: Connection,
    refusal: Refusal,
    find_sender: Callable[[], Sender],
    keep_answer: Callable[[Sender, Map], bool] = lambda *_: True,
) -> None:
    """A message that was given the line is a turn like any other in the learner's record.

    `find_sender` raises for someone who may not write here, and nothing is then recorded.
    `keep_answer` stores the answer for a message that comes again, and gives False if the message
    has an answer already.
    """
    run_id, at, line = refusal["run"], refusal["at"], refusal["line"]
    lock_name(db, run_id)
    learner, conversation, section, key = sender = find_sender()
    place, message = refusal["activity"], refusal["message"]
    said = Writing(activity=place, learner=learner, conversation=conversation, words=message, at=at)
    concerns.add(db, concerns.new_id(key) if key else run_id, said, refusal["concern"])
    if line is None or evidence.has_run(db, run_id):
        return
    unanswered.remove(db, run_id)
    if not keep_answer(sender, refusal["answer"] or {}):
        return
    both: Map = {"run_id": run_id, "started_at": iso_time(at)}
    review: Map = {"outcome": "attention", "content": line, "attempt_details": []}
    run: Map = {
        "label": " ".join(filter(None, (learner, iso_time(at)))),
        "agent": refusal["agent"],
        "output": {"text": line},
        "steps": [make_input_step(message), make_review_step(review, message)],
    }
    items = [Evidence("run", place, learner, at, both | run)]
    if learner:
        turn: Map = {"conversation_id": conversation, "message": message, "reply": line}
        turns = [both | turn | {"vetting": "attention"}]
        items.append(Evidence.record(place, learner, section, turns=turns))
    evidence.add(db, items, evidence.Origin(refusal["origin"], conversation, run_id))
