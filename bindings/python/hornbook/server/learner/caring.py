"""A page's message that was refused, as the part that gives the caring line needs it."""

from dataclasses import dataclass
from typing import Final

from sqlalchemy import Connection

from hornbook._store import idempotency, receipts, work
from hornbook.server.learner import chats, identity
from hornbook.server.learner.visits import LearnerVisit
from hornbook.server.turns.caring import RefusedMessage, Sender
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, as_map, as_text, as_whole, trim

_LONGEST_READ: Final = 32_000
_LONGEST_NAME: Final = 128
# The page must act on these itself: its visitor is unknown, or a reply is on its way.
_LEFT_TO_THE_PAGE: Final = (
    *("join_required", "sign_in_required"),
    *("idempotency_key_in_use", "reply_pending"),
)


@dataclass(frozen=True, kw_only=True)
class _RefusedOnPage(RefusedMessage):
    visit: LearnerVisit

    def find_sender(self, db: Connection) -> Sender:
        visit = self.visit
        if visit.is_in_course:
            learner = identity.require_learner(db, visit)
            progress = as_map(work.read(db, self.activity, learner.id, "progress"))
            chat = chats.activity_chat_session(
                visit, learner.id, as_whole(progress.get("chat_from") or 0)
            )
            section = learner.section
        else:
            chat, section = chats.page_chat_session(visit), None
        key = chat.claim_for(visit.write_id).id if visit.write_id else None
        return Sender(chat.learner, chat.open_conversation(db, visit), section, key)

    def keep_answer(self, db: Connection, sender: Sender, answer: Map) -> bool:
        if sender.key and sender.learner:
            if receipts.find(db, sender.key) or idempotency.is_running(db, sender.key):
                return False
            receipts.add(db, sender.key, sender.learner, answer, sender.conversation)
        return True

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
        caller=visit.visitor,
        address=visit.address,
        stream=visit.body.get("stream") is True,
    )
