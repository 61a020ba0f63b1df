"""The `messages` endpoint: from what a learner sent to a turn, and what they are told of it."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Final

from sqlalchemy import Connection
from starlette.responses import Response

from hornbook._http.responses import json_response
from hornbook._store import idempotency, receipts
from hornbook.server.learner import refusals
from hornbook.server.learner.activity_session import ActivitySession
from hornbook.server.learner.caring import refused_message
from hornbook.server.learner.chats import (
    ChatSession,
    activity_chat_session,
    find_chat_session,
    page_chat_session,
)
from hornbook.server.learner.first_turn import FirstTurn, kind_of_event, note_message
from hornbook.server.learner.page_turn import PageTurn, reply_pending
from hornbook.server.learner.pdfs import Pdf
from hornbook.server.learner.refusals import LearnerError
from hornbook.server.learner.visits import LearnerVisit
from hornbook.server.learner.voice import no_voice_error
from hornbook.server.turns.caring import RefusedMessage
from hornbook.server.turns.exchange import Exchange
from hornbook.server.turns.turn import Turn
from hornbook.server.turns.turn_request import TurnRequest
from hornbook_kernel.classroom.course.signals import clean_signals
from hornbook_kernel.classroom.workspace import (
    Panel,
    StepPosition,
    build_ai_context,
    record_open_panel,
    record_step,
    require_ai,
)
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, Value, as_map, as_text, cut, length, trim
from hornbook_kernel.values.bounds import whole

_log = logging.getLogger(__name__)

_BUSY: Final = ("rate_limit_exceeded", "conversation_busy")


@dataclass(frozen=True)
class _Sender:
    """What the store knows of whoever sent a message."""

    chat_session: ChatSession
    conversation: str | None
    section: str | None = None
    place: StepPosition | None = None
    events: Sequence[Map] = ()


class PageExchange(Exchange):
    turn: PageTurn | None

    def __init__(self, visit: LearnerVisit) -> None:
        name = visit.activity.place if visit.is_in_course else visit.chat.place
        super().__init__(visit.request, visit.server.turns, name)
        self.is_logged = visit.server.mode.logs_turns
        self._visit = visit
        self._sender: _Sender | Exception
        """What the store knows of the sender, or why the message is refused."""

    async def respond(self) -> Response:
        """A message that has come before is given its reply, and is neither counted nor run."""
        visit = self._visit
        found: Map | _Sender | Exception
        try:
            visit.count_request("messages")
            await visit.server.turns.backlog.catch_up()
            found = await visit.server.store.run(_read_reply_or_sender, visit)
        except Exception as error:
            if isinstance(error, HornbookError) and error.code == "reply_pending":
                raise
            found = error
        if isinstance(found, dict):
            return json_response(found, 200, refusals.NO_STORE)
        self._sender = found
        return await super().respond()

    async def prepare(self) -> Turn:
        if isinstance(speaker := self._sender, Exception):
            raise speaker
        visit, body = self._visit, self._visit.body
        chat_session, limits = speaker.chat_session, speaker.chat_session.chat.page.limits
        first = kind_of_event(visit)
        message = _message(body, limits.message_chars) if first is None else ""
        if not visit.snapshot.has_model:
            raise LearnerError("no_model_set", "The AI has not been set up yet.", 503)
        # The teacher's `gap` spaces the AI's own turns, and they use up none of a learner's minute.
        if visit.is_limited and first is None:
            visit.server.limits.take(
                (chat_session.chat.place, chat_session.learner), limits.per_minute
            )
        turn_request = TurnRequest(
            message=message,
            conversation_id=speaker.conversation,
            context=None,
            user=chat_session.learner,
            section=speaker.section,
            teaching=False,
            stream=body.get("stream") is True,
        )
        noted: Map = {"signals": clean_signals(body.get("signals"), chat_session.level)}
        if speaker.place:
            served, sent = visit.activity, await _workspace_sent(visit)
            where, delivery = (
                (served.workspace, speaker.place),
                chat_session.chat.page.profile["open"],
            )
            context = build_ai_context(*where, sent, speaker.events, delivery)
            if first is not None:
                context["speaks_first"] = first
                noted["signals"] = {"source": "ai_first", "moment": first}
            turn_request = replace(turn_request, context=context, teaching=served.teaching or False)
            noted |= {
                "opened": record_open_panel(*where, sent, chat_session.level),
                "step": record_step(*where),
                "teaching_section": turn_request.section,
            }
        elif chat_session.chat.page.allows(site := as_text(body.get("site"))):
            noted["site"] = cut(site, 200)
        turn = (PageTurn if first is None else FirstTurn)(
            visit, chat_session, turn_request, {k: v for k, v in noted.items() if v}, self.send
        )
        if visit.write_id:
            turn.claim = chat_session.claim_for(visit.write_id)
        return turn

    def refused_message(self, error: Exception) -> RefusedMessage | None:
        return refused_message(self._visit, error)

    def told(self, error: Exception) -> HornbookError:
        """Why a run failed may quote its instructions or its provider, so it is withheld."""
        if not isinstance(error, HornbookError):
            return refusals.redact_for_learner(error, self.request_id)
        if self.turn and self.turn.is_admitted:
            self.turn.fail(error)
            _log.warning("Request %s failed with %s.", self.request_id, error.code)
            return LearnerError(
                "chat_unavailable", "The AI could not answer. Try again shortly.", 502
            )
        if error.code == "idempotency_key_in_use":
            return reply_pending()
        if error.code in _BUSY:
            return LearnerError("chat_busy", "The AI is busy. Try again in a moment.", 429)
        return refusals.redact_for_learner(error, self.request_id)

    def envelope(self, error: HornbookError) -> Map:
        return refusals.envelope(error, self.request_id, self._visit.language)

    def refusal(self, error: HornbookError) -> Response:
        return refusals.refusal_response(error, self.request_id, self._visit.language)


def _read_reply_or_sender(db: Connection, visit: LearnerVisit) -> Map | _Sender:
    if visit.write_id and (earlier := _earlier_reply(db, visit)):
        return earlier
    if visit.body.get("out_of_turn") is True:
        # Like any that is refused, it is read for a concern. Its page sends it again in turn.
        raise HornbookError(
            "conversation_busy", "Your earlier message is still waiting for a reply.", 429
        )
    return _read_sender(db, visit)


def _earlier_reply(db: Connection, visit: LearnerVisit) -> Map | None:
    id = find_chat_session(db, visit).claim_for(visit.write_id).id
    if (reply := receipts.find(db, id)) is None and idempotency.is_running(db, id):
        raise reply_pending()
    return reply


def _read_sender(db: Connection, visit: LearnerVisit) -> _Sender:
    if visit.is_in_course:
        session = ActivitySession(db, visit)
        chat_session = activity_chat_session(visit, session.learner.id, session.chat_from)
        require_ai(session.workspace, session.place)
        if kind_of_event(visit) is None:
            note_message(session)
        known = _Sender(chat_session, None, session.learner.section, session.place, session.events)
    else:
        known = _Sender(page_chat_session(visit), None)
    after = as_map(visit.body.get("after"))
    known.chat_session.note_after(db, after.get("run_id"), after)
    return replace(known, conversation=known.chat_session.open_conversation(db, visit))


def _message(body: Map, most: int) -> str:
    if body.get("audio"):
        raise no_voice_error()
    if body.get("attachments"):
        raise HornbookError("attachments_not_available", "Files cannot be sent here.", 400)
    if not (message := trim(as_text(body.get("message")))):
        raise HornbookError("empty_message", "Type a message first.", 400)
    if length(message) > most:
        raise HornbookError("message_too_long", f"Keep it within {most:,} characters.", 400)
    return message


async def _workspace_sent(visit: LearnerVisit) -> Map:
    """What the page says is open, with a reading's text taken from its file."""
    served, sent = visit.activity, as_map(visit.body.get("workspace"))
    for panel in served.workspace.panels:
        if (panel.id, panel.type) == (sent.get("panel"), "reading"):
            sent = sent | dict.fromkeys(("pages", "page_text", "document_text"))
            if panel.sees["page"] or panel.sees["document"]:
                with suppress(LearnerError):
                    ref = as_text(panel.settings["file_ref"])
                    pdf = await visit.server.files.pdf(served.source, ref)
                    sent |= await asyncio.to_thread(_texts, pdf, panel, sent.get("page"))
    return sent


def _texts(pdf: Pdf, panel: Panel, open_at: Value) -> Map:
    page = whole(open_at, 1, pdf.page_count)
    return {
        "pages": pdf.page_count,
        "page_text": page and pdf.page_text(page),
        "document_text": pdf.whole_text() if panel.sees["document"] else None,
    }
