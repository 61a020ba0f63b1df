"""A turn on a page: what the learner's browser is sent of it, and what is kept."""

import asyncio
import base64
import logging

from sqlalchemy import Connection

from hornbook._api.results import RunResult, result_fields
from hornbook._store import allowances, receipts
from hornbook.server.learner.attachments import address_attachments
from hornbook.server.learner.chats import ChatSession, reply_view
from hornbook.server.learner.pages.replies import Streamed
from hornbook.server.learner.refusals import LearnerError
from hornbook.server.learner.trace_panel import TurnTrace
from hornbook.server.learner.visits import LearnerVisit
from hornbook.server.turns.ended_run import EndedRun
from hornbook.server.turns.turn import Send, Turn
from hornbook.server.turns.turn_request import TurnRequest
from hornbook.server.turns.writes import Charge, Records
from hornbook_kernel.classroom.course.stages import stage_of
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.events import Event, ReplyPiece, ReplyWithdrawn
from hornbook_kernel.values import Map

_log = logging.getLogger(__name__)


def reply_pending() -> LearnerError:
    return LearnerError("reply_pending", "The reply to this message has not come yet.", 429)


class PageTurn(Turn):
    outlasts_caller = True
    # A finished turn leaves a receipt, which lasts longer than a claim would.
    keeps_claim = False
    needs_store = True
    can_be_stopped = True
    streams_while_waiting = True

    def __init__(
        self,
        visit: LearnerVisit,
        chat_session: ChatSession,
        turn_request: TurnRequest,
        noted: Map,
        send: Send,
    ) -> None:
        """`noted` is what the kept turn holds besides what every turn does."""
        super().__init__(
            visit.snapshot, chat_session.chat.agent, chat_session.scope, turn_request, None
        )
        self._visit = visit
        self._seat = chat_session
        self._noted = noted
        self._send = send
        self._streamed = Streamed()
        self._stage: str | None = None
        self._files: dict[str, bytes] = {}
        self._answer: Map = {}
        self.is_a_learners = not visit.is_try_out
        self.enrolled_learner = chat_session.learner if visit.is_in_course else None
        self.sees_drafts = visit.sees_panel
        self._trace = TurnTrace(lambda data: send("run.trace", data)) if self.sees_drafts else None

    @property
    def activity(self) -> str:
        return self._seat.chat.place

    def admit(self) -> None:
        super().admit()
        if self._trace:
            turn_request = self.turn_request
            self._trace.began(
                turn_request.message,
                self.agent.graph,
                turn_request.teaching or None,
                turn_request.context,
            )

    def show_waiting(self, is_waiting: bool) -> None:
        self._send("run.waiting", {"waiting": is_waiting})

    def started(self) -> Map:
        return {"conversation_id": self.conversation_id}

    def see(self, event: Event) -> None:
        """No event goes to the browser as it is, so no step's id or tool's name can."""
        settings = self._seat.chat.page.settings
        if self._trace:
            self._trace.saw(event)
        if settings["show_progress"] and (stage := stage_of(event)) not in (None, self._stage):
            self._stage = stage
            self._send("run.progress", {"stage": stage, "elapsed_ms": self.elapsed_ms})
        if settings["stream_replies"] and isinstance(event, ReplyPiece):
            self.show_output()
            self._send("run.delta", self._streamed.add(event.text))
        elif settings["stream_replies"] and isinstance(event, ReplyWithdrawn):
            self._streamed.reset()
            self._send("run.reset", {})

    def fail(self, error: HornbookError) -> None:
        if self._trace:
            self._trace.failed(error)

    async def with_media(self, result: RunResult) -> RunResult:
        if any(warning.code == "speech_failed" for warning in result.warnings):
            _log.warning("Run %s was not read aloud: the speech service failed.", self.run_id)
        if result.attachments:
            result, self._files = await asyncio.to_thread(
                address_attachments, result, self.media.files()
            )
        return result

    def answer(self, run: EndedRun, result: RunResult) -> Map:
        if self._trace:
            self._trace.decided(run.as_turn(result, self.show_output(), self._noted.get("step")))
        output = result_fields(result, "output")["output"]
        shown = output | {"text": result.text, "attachments": result.attachments}
        reply = reply_view(shown, result.review, self._visit.root)
        self._answer = {
            "object": "agent.chat_reply",
            "conversation_id": run.conversation_id,
            "run_id": run.id,
            "turn_index": run.turn_index,
            "reply": reply | ({"awaiting_input": True} if output.get("awaiting_input") else {}),
        }
        return self._answer

    def records(self, run: EndedRun, result: RunResult) -> Records:
        visit = self._visit
        kept = run.as_run(result, with_every_step=visit.server.settings.panel)
        kept["activity"] = visit.activity.activity.title if visit.is_in_course else None
        noted = dict(self._noted)
        turn = run.as_turn(result, self.show_output(), noted.pop("step", None)) | noted
        items = run.evidence(self.activity, kept, turn, self.turn_request.section)
        return Records(
            evidence=list(map(vars, items)),
            origin="try_out" if visit.is_try_out else "page",
            receipt=self._answer,
            media={name: base64.b64encode(each).decode() for name, each in self._files.items()},
        )

    def charge(self) -> Charge | None:
        chat = self._seat.chat
        is_capped = self.cost and chat.page.limits.daily_cost
        return Charge(place=chat.place, cost=self.cost) if is_capped else None

    def count(self, db: Connection) -> None:
        """Before the run, so a failure counts. A refusal undoes the transaction, so it does not."""
        # Another copy of the message may have been answered since this one arrived.
        if self.claim and receipts.find(db, self.claim.id):
            raise reply_pending()
        if self._visit.finds_all_open:
            return
        chat, limits = self._seat.chat, self._seat.chat.page.limits
        own = limits.visitor_per_day
        is_spent = limits.daily_cost and allowances.spent(db, chat.place) >= limits.daily_cost
        if own and not allowances.take(db, chat.place, self._seat.learner, own):
            message = "You have used today's messages. Come back tomorrow."
            raise HornbookError("chat_page_visitor_limit", message, 429)
        if is_spent or not allowances.take(db, chat.place, None, limits.per_day):
            message = "This chat has had all its messages for today. Come back tomorrow."
            raise HornbookError("chat_page_daily_limit", message, 429)
