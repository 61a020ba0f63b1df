"""A chat's owner, and its endpoints besides `messages`. They serve chat pages and activities."""

import hashlib
import uuid
from dataclasses import dataclass
from typing import Final

from sqlalchemy import Connection

from hornbook._store import conversations, evidence, idempotency, receipts, runs
from hornbook._store.conversations import StoredConversation
from hornbook._store.idempotency import Claim
from hornbook._store.retention import retention_cutoff
from hornbook.server.learner import identity
from hornbook.server.learner.activity_session import ActivitySession
from hornbook.server.learner.cited_passages import passage_addresses
from hornbook.server.learner.pages.replies import reply_html
from hornbook.server.learner.site import ServedChat
from hornbook.server.learner.visits import LearnerVisit
from hornbook_kernel.classroom.course.signals import clean_after
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.step_protocol.conversation import Conversation
from hornbook_kernel.values import Map, Value, as_list, as_map, as_maps, as_text, export, is_number

_TURNS_SHOWN: Final = 200


@dataclass(frozen=True)
class History:
    conversation: str | None
    turns: list[tuple[Map, Map]]
    """Each with its kept run, if that is still there."""
    answered: list[str]
    """Those of the messages that the page is `waiting` on which have had their replies."""


@dataclass(frozen=True)
class ChatSession:
    """One person's place at one chat."""

    chat: ServedChat
    learner: str
    level: str
    scope: str
    """What their conversations are filed under, apart from the API's and an earlier step's."""

    def find_conversations(self, db: Connection, visit: LearnerVisit) -> list[str]:
        """Those that make up the chat which the visit is about. It goes on in the first.

        An activity has one chat for a learner, on every device. A store from an earlier release
        may hold it as several conversations. A chat page has a chat for each name it is given.
        """
        since = retention_cutoff(visit.server.settings.keep_days)
        own = conversations.list_own(db, self.scope, self.learner, since)
        if visit.is_in_course:
            return own
        if not (named := as_text(visit.body.get("conversation_id"))):
            return own[:1]
        return [id for id in own if id in (named, self._id_for(named))]

    def open_conversation(self, db: Connection, visit: LearnerVisit) -> str | None:
        """The one that a message goes to. A chat page that names none leaves it to the turn."""
        named = as_text(visit.body.get("conversation_id"))
        if not (visit.is_in_course or named):
            return None
        if found := self.find_conversations(db, visit):
            return found[0]
        id = f"agtc_{uuid.uuid4().hex}" if visit.is_in_course else self._id_for(named)
        empty = export(Conversation([]).to_json())
        conversations.begin(db, StoredConversation(id, self.scope, self.learner, 0, empty))
        return id

    def _id_for(self, name: str) -> str:
        """A page names a new chat itself, so that messages written offline stay together."""
        return f"agtc_{receipts.key(self.scope, self.learner, name)}"

    def claim_for(self, message_id: str) -> Claim:
        """It is held while the message is being answered. Its id is also that of the receipt."""
        return Claim.of([self.chat.place, self.learner, message_id], None)

    def amend(self, db: Connection, run_id: Value, **changes: Value) -> bool:
        own = (self.chat.place, self.learner, as_text(run_id))
        return bool(runs.ID.fullmatch(own[2])) and evidence.amend_turn(db, *own, changes)

    def note_after(self, db: Connection, run_id: Value, sent: Value) -> None:
        if after := clean_after(sent, self.level):
            self.amend(db, run_id, after=after)


def page_chat_session(visit: LearnerVisit) -> ChatSession:
    chat = visit.chat
    owner = hashlib.sha256(f"{chat.place}:{visit.visitor}".encode()).hexdigest()[:32]
    level = "process" if as_map(chat.page.settings["learners"])["signals"] else "minimal"
    return ChatSession(chat, f"chat:{owner}", level, f"chat:{chat.place}")


def activity_chat_session(
    visit: LearnerVisit, learner: str, chat_from: int | None = None
) -> ChatSession:
    served = visit.activity
    if served.chat is None:
        raise HornbookError("no_assistant", "This activity is done without the AI.", 404)
    scope = f"{served.place}@{chat_from}" if chat_from else served.place
    return ChatSession(served.chat, learner, served.course.level, scope)


def reply_view(output: Map, review: str | None, root: str) -> Map:
    """All that a learner gets of a run's output."""

    def rooted(address: str) -> str:
        return root + address if address.startswith("/") else address

    citations: list[Map] = [
        {
            **{key: each[key] for key in ("index", "title", "page") if key in each},
            "url": rooted(link) if _opens(link := as_text(each.get("link"))) else None,
            **passage_addresses(each, root),
        }
        for each in as_maps(output.get("citations"))
    ]
    attachments = as_maps(output["attachments"])
    media: Map = {
        name: [{"url": rooted(as_text(e["url"]))} for e in attachments if e["type"] == kind]
        for name, kind in (("images", "image"), ("audio", "audio"))
    }
    return {
        "text": output["text"],
        "html": reply_html(as_text(output["text"]), citations),
        "citations": [*citations],
        **media,
        **({"check": review} if review == "passed" else {}),
    }


def describe_no_learner(_: Connection, __: LearnerVisit) -> Map:
    """A chat page's `learner`."""
    return {"object": "chat.learner", "identify": None, "joined": True, "code": None, "name": None}


def rate(db: Connection, visit: LearnerVisit) -> Map:
    run_id, given = visit.body.get("run_id"), visit.body.get("rating")
    rating = int(given) if is_number(given) and given in (1, -1) else None
    if not find_chat_session(db, visit).amend(db, run_id, rating=rating):
        raise HornbookError("turn_not_found", "That reply is not one of yours.", 404)
    return {"object": "chat.rating", "run_id": run_id, "rating": rating}


def stop(db: Connection, visit: LearnerVisit) -> Map:
    """Ends the turn that is answering a message, on whichever replica it runs."""
    claim = find_chat_session(db, visit).claim_for(as_text(visit.body.get("message_id")))
    idempotency.revoke(db, claim.id)
    return {"object": "chat.stop"}


def record_after_signals(db: Connection, visit: LearnerVisit) -> None:
    """A beacon's sender has gone, so it is told nothing."""
    try:
        chat_session = find_chat_session(db, visit)
    except HornbookError:
        return
    chat_session.note_after(db, visit.body.get("run_id"), visit.body.get("after"))


def history(db: Connection, visit: LearnerVisit) -> History:
    if visit.is_in_course:
        session = ActivitySession(db, visit)
        chat_session = activity_chat_session(visit, session.learner.id, session.chat_from)
    else:
        chat_session = page_chat_session(visit)
    waiting = map(as_text, as_list(visit.body.get("waiting"))[:_TURNS_SHOWN])
    answered = [id for id in waiting if receipts.find(db, chat_session.claim_for(id).id)]
    ids = chat_session.find_conversations(db, visit)
    turns = evidence.turns_of(
        db, ids, _TURNS_SHOWN, retention_cutoff(visit.server.settings.keep_days)
    )
    kept = runs.by_id(db, [as_text(turn["run_id"]) for turn in turns])
    with_runs = [(turn, kept.get(as_text(turn["run_id"]), {})) for turn in turns]
    return History(ids[0] if ids else None, with_runs, answered)


def history_view(visit: LearnerVisit, found: History) -> Map:
    def shown(turn: Map, run: Map) -> Map:
        output = as_map(run.get("output")) or {"text": turn["reply"], "attachments": []}
        reply = reply_view(output, as_text(turn.get("vetting")), visit.root)
        fields = {key: turn.get(key) for key in ("run_id", "turn_index", "message", "rating")}
        first = as_map(turn.get("signals")).get("moment")
        return fields | {"reply": reply} | ({"first": first} if first else {})

    return {
        "object": "chat.history",
        "conversation_id": found.conversation,
        "turns": [shown(*each) for each in found.turns],
        "answered": [*found.answered],
    }


def find_chat_session(db: Connection, visit: LearnerVisit) -> ChatSession:
    """The sender's, whether or not its activity is still open."""
    if visit.is_in_course:
        return activity_chat_session(visit, identity.require_learner(db, visit).id)
    return page_chat_session(visit)


def _opens(link: str) -> bool:
    return link.startswith(("https://", "http://", "/package-files/"))
