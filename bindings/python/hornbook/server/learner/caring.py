"""A page's message that was refused, as the part that gives the caring line needs it."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Final
from urllib.parse import urlencode

from sqlalchemy import Connection
from starlette.requests import Request

from hornbook._store import erasures, idempotency, receipts, visitors, work
from hornbook.server.learner import chats, identity
from hornbook.server.learner.services import LearnerServices
from hornbook.server.learner.visits import LearnerVisit
from hornbook.server.turns.caring import Refusal, RefusedMessage, Sender, record_refusal
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, as_map, as_text, as_whole, trim

REFUSED_MESSAGE: Final = "refused_message"

_NAMING_THE_SENDER: Final = ("visitor", "mark", "write_id", "conversation_id")
_LONGEST_READ: Final = 32_000
_LONGEST_NAME: Final = 128
# The page must act on these itself: its visitor is unknown, or a reply is on its way.
_LEFT_TO_THE_PAGE: Final = (
    *("join_required", "sign_in_required"),
    *("idempotency_key_in_use", "reply_pending"),
)


@dataclass(frozen=True, kw_only=True)
class _RefusedOnPage(RefusedMessage):
    kind = REFUSED_MESSAGE

    visit: LearnerVisit

    def describe_sender(self) -> Map:
        """Give the parts of the request that say who sent it."""
        request, header = self.visit.request, self.visit.server.settings.learner_header
        section = request.query_params.get("section")
        return {
            "path_params": dict(request.path_params),
            "query": urlencode({"section": section} if section else {}),
            "proxy_names": [*request.headers.getlist(header)] if header else [],
            "address": self.address,
            "body": {name: self.visit.body.get(name) for name in _NAMING_THE_SENDER},
        }

    def answer(self, run_id: str, line: str, concern: Map) -> Map:
        reply = chats.reply_view({"text": line, "attachments": []}, "attention", self.visit.root)
        named = as_text(self.visit.body.get("conversation_id"))[:_LONGEST_NAME] or None
        return {
            "object": "agent.chat_reply",
            "conversation_id": named,
            "run_id": run_id,
            "reply": reply,
        }


def refused_message(visit: LearnerVisit, error: Exception) -> RefusedMessage | None:
    chat = visit.activity.chat if visit.is_in_course else visit.chat
    message = trim(as_text(visit.body.get("message")))[:_LONGEST_READ]
    is_left = isinstance(error, HornbookError) and error.code in _LEFT_TO_THE_PAGE
    if is_left or not (chat and message):
        return None
    return _RefusedOnPage(
        visit=visit,
        snapshot=visit.snapshot,
        agent=chat.agent,
        activity=chat.place,
        origin="try_out" if visit.is_try_out else "page",
        message=message,
        subject=_subject(visit),
        caller=visit.visitor,
        address=visit.address,
        stream=visit.body.get("stream") is True,
    )


def store_refused_message(server: LearnerServices, db: Connection, refusal: Refusal) -> None:
    visit = _visit_from(server, refusal["sender"])
    find_sender = partial(_find_sender, db, visit, refusal["at"])
    record_refusal(db, refusal, find_sender, partial(_keep_answer, db))


def _subject(visit: LearnerVisit) -> str | None:
    if visit.is_in_course:
        return visitors.browser_key(visit.course.course.code, visit.visitor, visit.is_try_out)
    return chats.page_chat_session(visit).learner


def _visit_from(server: LearnerServices, sender: dict[str, Any]) -> LearnerVisit:
    header = (server.settings.learner_header or "").lower().encode()
    scope = {
        "type": "http",
        "path_params": sender["path_params"],
        "query_string": sender["query"].encode(),
        "headers": [(header, name.encode("latin-1")) for name in sender["proxy_names"]],
        "state": {"address": sender["address"]},
    }
    return LearnerVisit(Request(scope), server, server.library.snapshot, sender["body"])


def _find_sender(db: Connection, visit: LearnerVisit, sent_at: int) -> Sender:
    try:
        served = visit.activity.chat if visit.is_in_course else visit.chat
    except HornbookError:
        served = None
    if served is None:
        # The chat was taken away while the message waited, and an adult must still see the words.
        return Sender(None, None)
    if visit.is_in_course:
        # A proxy's name would otherwise make a new learner, and give them the old one's words.
        if erasures.is_erased_since(db, identity.visitor_key(db, visit), sent_at):
            raise HornbookError("learner_not_found", "This learner's work has been erased.", 404)
        learner = identity.require_learner(db, visit)
        progress = as_map(work.read(db, served.place, learner.id, "progress"))
        chat_from = as_whole(progress.get("chat_from") or 0)
        chat, section = chats.activity_chat_session(visit, learner.id, chat_from), learner.section
    else:
        chat, section = chats.page_chat_session(visit), None
    key = chat.claim_for(visit.write_id).id if visit.write_id else None
    return Sender(chat.learner, chat.open_conversation(db, visit), section, key)


def _keep_answer(db: Connection, sender: Sender, answer: Map) -> bool:
    if sender.key and sender.learner:
        if receipts.find(db, sender.key) or idempotency.is_running(db, sender.key):
            return False
        receipts.add(db, sender.key, sender.learner, answer, sender.conversation)
    return True
