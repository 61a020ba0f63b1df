"""A live run, as a host drives it.

The host starts a machine, serves the requests that it takes from it, and hands back each
answer with the time, until there is a result. Every job is driven the same way.
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Final, TypeAlias

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.events import Event
from hornbook_kernel.limits import ANSWER_SIZE
from hornbook_kernel.requests import Request
from hornbook_kernel.run.journal import Journal, JournalEntry, journal_json
from hornbook_kernel.run.loaded import LoadedDocument
from hornbook_kernel.run.scheduler import CancelledError, Exchange, OpenRequest, Scheduler
from hornbook_kernel.run.screen import start_concern
from hornbook_kernel.run.spending import Price, read_prices, spending
from hornbook_kernel.run.turn import start_turn
from hornbook_kernel.service_errors import SERVICES
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Fields, Map, Value, size_of

Job: TypeAlias = Callable[[Fields, Host], Task[Map]]
"""Reads its input, raising if the shape is bad, and gives the task that returns its result."""


def _on_first_use(module: str, name: str) -> Job:
    """A job whose module is imported when it is first asked for, so that a turn starts sooner."""

    def start(fields: Fields, host: Host) -> Task[Map]:
        job: Job = getattr(import_module(f"hornbook_kernel.run.{module}"), name)
        return job(fields, host)

    return start


_JOBS: Final[dict[str, Job]] = {
    "turn": start_turn,
    "check": _on_first_use("check", "start_check"),
    "prepare": _on_first_use("prepare", "start_prepare"),
    "concern": start_concern,
    "component": _on_first_use("component", "start_component"),
    "test": _on_first_use("agent_tests", "start_test"),
    "draft_tests": _on_first_use("agent_tests", "start_draft"),
}
_WITH_SPENDING: Final = ("turn", "check")


class Machine:
    def __init__(
        self,
        start: Map,
        now: int,
        recorded: list[JournalEntry] | None = None,
        loaded: LoadedDocument | None = None,
    ) -> None:
        """Begin the job that `start` describes, answering from `recorded` while it lasts.

        `loaded` saves a turn the work that earlier turns of the same document have done.
        """
        fields = Fields(start)
        job = fields.text("job", "turn")
        if job not in _JOBS:
            raise fields.fault("job", f"must be one of {', '.join(_JOBS)}")
        self._start, self._started = start, now
        self._host = Host.from_start(fields, now)
        own = {key: value for key, value in start.items() if key not in ("job", *Host.FIELDS)}
        prices = read_prices(fields.inner("prices"))
        begin = partial(start_turn, loaded=loaded) if job == "turn" else _JOBS[job]
        task = begin(Fields(own), self._host)
        if job in _WITH_SPENDING:
            task = self._with_spending(task, prices)
        self._scheduler = Scheduler(task, self._host)
        self._handed_out = 0
        self._streamed = 0
        self.differences: list[str] = []
        """How the requests differed from a journal's, in ways that did not stop the replay."""
        self._scheduler.advance()
        self._replay(recorded or [])

    @classmethod
    def from_journal(cls, journal: Journal, changes: Map) -> "Machine":
        """Play a journal again, with any part of its start replaced, and go on from its end."""
        return cls(journal.start | changes, journal.now, journal.entries)

    @property
    def result(self) -> Map | None:
        """Once the run has ended, its result, whose `status` says how."""
        return self._scheduler.result

    def take_requests(self) -> list[Request]:
        """The requests made since the last call. All of them may be served at once."""
        new = [o.request for o in self._scheduler.open.values() if o.request.id > self._handed_out]
        if new:
            self._handed_out = new[-1].id
        return new

    def take_events(self) -> list[Event]:
        events, self._host.events = self._host.events, []
        return events

    def request(self, request_id: int) -> Request:
        """A request that is waiting for its answer."""
        return self._unanswered(request_id).request

    def answer(self, request_id: int, answer: Value | HornbookError, at: int) -> None:
        waiting = self._unanswered(request_id)
        if not isinstance(answer, HornbookError):
            try:
                size_of(answer, ANSWER_SIZE)
            except HornbookError as refusal:
                answer = SERVICES[waiting.request.kind].failed(refusal.message)
        waiting.held = Exchange(waiting.request, answer, at)
        self._scheduler.advance()

    def delta(self, request_id: int, text: str) -> None:
        """Take a piece of a streamed answer. It may give events, and never changes the result."""
        listener = self._unanswered(request_id).listener
        self._streamed += len(text)
        if listener and self._streamed <= ANSWER_SIZE:
            listener(text)

    def cancel(self) -> None:
        if self.result is None:
            self._scheduler.stop(CancelledError())

    def journal(self) -> Map:
        return journal_json(self._start, self._started, self._scheduler.taken)

    def _with_spending(self, task: Task[Map], prices: dict[str, Price]) -> Task[Map]:
        result = yield from task
        return result | spending(self._scheduler.taken, prices, self._host)

    def _unanswered(self, request_id: int) -> OpenRequest:
        waiting = self._scheduler.open.get(request_id)
        if waiting is None or waiting.held is not None:
            message = f"Request {request_id} was never made, or has had its answer."
            raise HornbookError("unknown_request", message, 409)
        return waiting

    def _replay(self, recorded: list[JournalEntry]) -> None:
        for number, entry in enumerate(recorded, 1):
            if self.result is not None:
                raise _diverged(f"The run ended without making request {number} of the journal.")
            request = self._scheduler.open[number].request
            if mismatch := entry.mismatch(request):
                raise _diverged(mismatch)
            if changes := entry.changes(request):
                changed = ", ".join(f"`{key}`" for key in changes)
                self.differences.append(
                    f'Request {number} (step "{request.step}") changed: {changed}.'
                )
            self.answer(number, entry.answer, entry.at)


def _diverged(message: str) -> HornbookError:
    return HornbookError("replay_diverged", message, 409)
