"""An activity's endpoints for opening it, moving through it, answering and finishing."""

from typing import Final
from urllib.parse import urlencode, urlsplit, urlunsplit

from hornbook._io.clock import now
from hornbook.server.learner.activity_session import ActivitySession
from hornbook.server.learner.pages.replies import translated, with_html
from hornbook_kernel.addresses import UrlError, read_url
from hornbook_kernel.classroom.questions.progress import ANSWERED
from hornbook_kernel.classroom.workspace import (
    advance,
    chat_starts_at,
    clean_events,
    finishes_by_button,
    panel_views,
    step_view,
    work_on_question,
)
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, cut, to_list, trim

_LONGEST_ANSWER: Final = 8000
_REPORTS_REMEMBERED: Final = 500
_EMBED_EVENTS_RETURNED: Final = 1000


def begin(session: ActivitySession) -> Map:
    activity = session.served.activity
    if activity.role != "survey":
        return {"object": "course.open"}
    address = _survey_address(as_map(activity.entry.get("survey")), session.learner.id)
    return {"object": "course.open", "redirect": address}


def done(session: ActivitySession) -> Map:
    if _has_button(session):
        session.finish("button")
    session.finish_if_done()
    if session.progress["progress"] != "done":
        raise HornbookError(
            "work_unfinished", "This is marked as done when you have finished the work in it.", 409
        )
    return {"object": "course.done", **session.progress}


def panels(session: ActivitySession) -> Map:
    workspace, place = session.workspace, session.place
    answer: Map = {
        "object": "workspace.panels",
        "panels": panel_views(workspace, place),
        "step": step_view(workspace, place) if workspace.steps else None,
        "done_by_button": _has_button(session),
    }
    return translated(with_html(answer), session.visit.language) | session.progress


def step(session: ActivitySession) -> Map:
    workspace, body = session.workspace, session.body
    if body.get("action") == "next":
        place = advance(workspace, session.place, body.get("to"), now())
        chat_from = chat_starts_at(workspace, place) or session.chat_from
        session.note(step=place.index, step_started_at=place.started_at, chat_from=chat_from)
    return translated(with_html(step_view(workspace, session.place)), session.visit.language)


def questions(session: ActivitySession) -> Map:
    answer, event = work_on_question(
        session.panel("questions"), session.body, session.events, now()
    )
    if event:
        typed = "\n".join(map(as_text, to_list(session.body.get("response"))))
        if event["type"] == ANSWERED:
            part = f"{event['panel']}/{event['item']}"
            session.read_for_concern("answer", part, cut(typed, _LONGEST_ANSWER))
        session.record([event])
        session.finish_if_done()
    return translated(with_html(answer), session.visit.language) | session.progress


def events(session: ActivitySession) -> Map:
    """A page sends a batch again when it had no answer, so each session's `seq` counts once."""
    level, body = session.served.course.level, session.body
    page_session = cut(as_text(body.get("session")), 64)
    remembered, fresh = dict.fromkeys(as_list(session.read("reports"))), []
    for event in clean_events(session.workspace, session.place, body.get("events"), level):
        if page_session and "seq" in event:
            if (mark := f"{page_session} {event['seq']}") in remembered:
                continue
            remembered[mark] = None
        fresh.append(event)
    if fresh:
        session.record(fresh)
        session.write("reports", list(remembered)[-_REPORTS_REMEMBERED:])
    if any(event["type"] == "embed.event" for event in fresh):
        session.finish_if_done()
    return {"object": "workspace.events", "recorded": len(fresh), **session.progress}


def embed_reports(session: ActivitySession) -> Map:
    """What an embedded page has reported so far, so that it can show its results again."""
    panel = session.panel("embed")

    def reported(kind: str) -> list[Value]:
        return [e["data"] for e in session.events if (e["panel"], e["type"]) == (panel.id, kind)]

    return {
        "object": "workspace.embed",
        "events": reported("embed.event")[-_EMBED_EVENTS_RETURNED:],
        "state": next(reversed(reported("embed.state")), None),
    }


def _has_button(session: ActivitySession) -> bool:
    done_when = session.served.activity.done_when
    return done_when == "self" or (done_when == "auto" and finishes_by_button(session.workspace))


def _survey_address(survey: Map, learner: str) -> str:
    """The survey's host gets the learner's id, and never their code or name."""
    written = trim(as_text(survey.get("url")))
    try:
        url = read_url(written)
    except UrlError:
        url = None
    if url is None or url.scheme != "https":
        message = "This survey's address is not right. Tell your teacher."
        raise HornbookError("survey_address", message, 409)
    parts = urlsplit(str(url))._replace(fragment=written.partition("#")[2])
    own = urlencode({as_text(survey.get("param")) or "pid": learner}, errors="replace")
    return urlunsplit(parts._replace(query="&".join(filter(None, (parts.query, own)))))
