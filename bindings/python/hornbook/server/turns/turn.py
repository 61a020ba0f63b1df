"""A turn, and the parts of playing one that depend on who asked for it."""

import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable

from sqlalchemy import Connection

from hornbook._api.results import RunResult
from hornbook._io.agents import ServedAgent
from hornbook._store import concerns
from hornbook._store.idempotency import Claim
from hornbook.server.packages.snapshot import LibrarySnapshot
from hornbook.server.settings import Folder
from hornbook.server.turns.ended_run import EndedRun
from hornbook.server.turns.media import RunMedia
from hornbook.server.turns.turn_request import TurnRequest
from hornbook.server.turns.writes import Charge, Records, WorkEntry
from hornbook_kernel.events import Event
from hornbook_kernel.values import Map

Send = Callable[[str, Map], None]
"""Puts an event, with its data, on the caller's stream."""


def new_run_id() -> str:
    return f"agtr_{uuid.uuid4().hex}"


class Turn(ABC):
    claim: Claim | None = None
    keeps_claim = True
    """Whether the claim outlasts the turn, to give its answer again."""
    leaves_evidence = True
    is_a_learners = True
    """If not, it is a teacher's trial, and raises no concern."""
    needs_store = False
    """Whether it is refused when the store cannot count it."""
    can_be_stopped = False
    """Whether it ends when its claim is taken from it."""
    may_wait = True
    """Whether it queues when the server is full."""
    streams_while_waiting = False
    """Whether its stream opens when it joins the queue, though it may yet be refused."""
    screened: Map | None = None
    """The concern that the screen found while it was in the queue."""
    enrolled_learner: str | None = None
    """The course's learner whom it is from."""
    undone_by_failure: WorkEntry | None = None
    """What `count` added to the learner's work, and a run that fails takes out again."""
    is_admitted = False
    sees_drafts = False
    """Whether `see` is also given the events that are not safe for a learner."""
    is_kept = False
    """Whether the run can be read back, completed or failed."""
    result: RunResult | None = None
    cost: float = 0
    """What its run is known to have cost, however it ended."""

    def __init__(
        self,
        snapshot: LibrarySnapshot,
        agent: ServedAgent,
        place: str,
        turn_request: TurnRequest,
        media_dir: Folder | None,
    ) -> None:
        self.snapshot = snapshot
        self.agent = agent
        self.place = place
        """What its conversation, run and evidence are filed under."""
        self.turn_request = turn_request
        self.run_id = new_run_id()
        self.conversation_id = turn_request.conversation_id or f"agtc_{uuid.uuid4().hex}"
        self.media = RunMedia(media_dir, self.run_id, snapshot)
        self._began = time.monotonic()
        self._first_output_ms: int | None = None

    @property
    def elapsed_ms(self) -> int:
        return round(1000 * (time.monotonic() - self._began))

    def show_output(self) -> int:
        """Note that the caller now sees some of the reply. Gives how long the first of it took."""
        if self._first_output_ms is None:
            self._first_output_ms = self.elapsed_ms
        return self._first_output_ms

    @property
    @abstractmethod
    def outlasts_caller(self) -> bool:
        """Whether it goes on when the caller hangs up."""

    @property
    def activity(self) -> str:
        """What its concern and its unanswered message are filed under."""
        return self.place

    @property
    def concern_id(self) -> str:
        return concerns.new_id(self.claim.id) if self.claim else self.run_id

    def count(self, db: Connection) -> None:  # noqa: B027
        """The last chance to refuse it, in the transaction that stores the learner's words."""

    def show_waiting(self, is_waiting: bool) -> None:  # noqa: B027
        """Called when it joins the queue, and again if it is then given a place."""

    def admit(self) -> None:
        self.is_admitted = True

    @abstractmethod
    def started(self) -> Map:
        """The data of a stream's first event."""

    @abstractmethod
    def see(self, event: Event) -> None: ...

    @abstractmethod
    async def with_media(self, result: RunResult) -> RunResult:
        """The result, with addresses that the caller can use. Temporary files go after this."""

    @abstractmethod
    def answer(self, run: EndedRun, result: RunResult) -> Map: ...

    def charge(self) -> Charge | None:
        """What its `cost` counts against, if there is a cap."""
        return None

    @abstractmethod
    def records(self, run: EndedRun, result: RunResult) -> Records:
        """What it leaves besides its conversation and its run."""
