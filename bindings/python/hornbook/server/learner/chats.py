"""A chat's owner, and its endpoints besides `messages`. They serve chat pages and activities."""

import hashlib
from dataclasses import dataclass
from typing import Final

from sqlalchemy import Connection

from hornbook._store import conversations, evidence, runs
from hornbook._store.retention import retention_cutoff
from hornbook.server.learner import identity
from hornbook.server.learner.activity_session import ActivitySession
from hornbook.server.learner.pages.replies import reply_html
from hornbook.server.learner.site import ServedChat
from hornbook.server.learner.visits import LearnerVisit
from hornbook_kernel.classroom.course.signals import clean_after
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, Value, as_map, as_maps, as_text, is_number

_TURNS_SHOWN: Final = 200


@dataclass(frozen=True)
class ChatSession:
    """One person's place at one chat."""

    chat: ServedChat
    learner: str
    level: str
    scope: str
    """What their conversations are filed under, apart from the API's and an earlier step's."""

    def conversation(self, db: Connection, visit: LearnerVisit, or_latest: bool) -> str | None:
        """The one that the visit names, if it is theirs."""
        named = visit.body.get("conversation_id")
        if not (conversations.ID.fullmatch(as_text(named)) or (or_latest and named is None)):
            return None
        since = retention_cutoff(visit.server.settings.keep_days)
        return conversations.latest(db, self.scope, self.learner, since, as_text(named) or None)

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
    if not _chat_session(db, visit).amend(db, run_id, rating=rating):
        raise HornbookError("turn_not_found", "That reply is not one of yours.", 404)
    return {"object": "chat.rating", "run_id": run_id, "rating": rating}


def record_after_signals(db: Connection, visit: LearnerVisit) -> None:
    """A beacon's sender has gone, so it is told nothing."""
    try:
        chat_session = _chat_session(db, visit)
    except HornbookError:
        return
    chat_session.note_after(db, visit.body.get("run_id"), visit.body.get("after"))


def history(db: Connection, visit: LearnerVisit) -> tuple[str | None, list[tuple[Map, Map]]]:
    """A conversation's id, and each of its turns with its kept run, if that is still there."""
    if visit.is_in_course:
        session = ActivitySession(db, visit)
        chat_session = activity_chat_session(visit, session.learner.id, session.chat_from)
    else:
        chat_session = page_chat_session(visit)
    if (id := chat_session.conversation(db, visit, or_latest=True)) is None:
        return None, []
    kept = runs.of_conversation(db, id)
    turns = evidence.turns_of(db, id, _TURNS_SHOWN)
    return id, [(turn, kept.get(as_text(turn["run_id"]), {})) for turn in turns]


def history_view(visit: LearnerVisit, id: str | None, turns: list[tuple[Map, Map]]) -> Map:
    def shown(turn: Map, run: Map) -> Map:
        output = as_map(run.get("output")) or {"text": turn["reply"], "attachments": []}
        reply = reply_view(output, as_text(turn.get("vetting")), visit.root)
        fields = {key: turn.get(key) for key in ("run_id", "message", "rating")} | {"reply": reply}
        first = as_map(turn.get("signals")).get("moment")
        return fields | ({"first": first} if first else {})

    return {"object": "chat.history", "conversation_id": id, "turns": [shown(*t) for t in turns]}


def _chat_session(db: Connection, visit: LearnerVisit) -> ChatSession:
    if visit.is_in_course:
        return activity_chat_session(visit, identity.require_learner(db, visit).id)
    return page_chat_session(visit)


def _opens(link: str) -> bool:
    return link.startswith(("https://", "http://", "/package-files/"))
