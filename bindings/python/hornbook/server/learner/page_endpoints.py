"""What a `GET` is answered with: the pages, and what the embed script and the panel ask for."""

from datetime import UTC, datetime
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from babel.dates import format_date
from starlette.responses import RedirectResponse, Response

from hornbook._http.addresses import is_same_origin
from hornbook._http.responses import json_response
from hornbook._io.clock import now
from hornbook._store import evidence, runs, sections
from hornbook.server.learner.activity_session import opening_for
from hornbook.server.learner.home import course_fields
from hornbook.server.learner.pages import documents
from hornbook.server.learner.pages.languages import Language
from hornbook.server.learner.refusals import NO_STORE
from hornbook.server.learner.site import ServedChat
from hornbook.server.learner.trace_panel import panel_page
from hornbook.server.learner.visits import LearnerVisit
from hornbook.server.learner.voice import listening_step
from hornbook_kernel.addresses import read_url
from hornbook_kernel.classroom.course import Opening
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, as_text


async def front(visit: LearnerVisit) -> Response:
    """It names no course, since a course's address is all that keeps some of them private."""
    addresses = visit.site.addresses()
    if not visit.snapshot.packages:
        return _redirect(visit, "/console")
    if len(addresses) == 1:
        return _redirect(visit, addresses[0])
    return notice(
        visit.page_root, visit.language.t("Welcome"), "Use the link that your teacher gave you."
    )


async def chat(visit: LearnerVisit) -> Response:
    served, query = visit.chat, visit.request.query_params
    return _panel(visit, None) or documents.chat_page(
        visit.page_root,
        served.place,
        served.page.profile,
        _chat_settings(served),
        mode=query.get("mode"),
        host_site=query.get("site"),
        asks_who=visit.server.mode.identifies_learners,
    )


async def chat_config(visit: LearnerVisit) -> Response:
    page, origin = visit.chat.page, visit.request.headers.get("origin")
    if origin and not (page.allows(origin) or is_same_origin(visit.request)):
        raise HornbookError("chat_site_not_allowed", "This site may not show this chat.", 403)
    shown = ("title", "tagline", "avatar_url", "color", "theme", "greeting")
    config = {key: page.profile[key] for key in shown} | {"launcher": page.settings["launcher"]}
    t = visit.language.t
    ask = t("Ask {title}", title=page.profile["title"])
    config["words"] = {"ask": ask, "close": t("Close"), "dismiss": t("Dismiss")}
    headers = {"Cache-Control": "max-age=60", "Vary": "Origin, Accept-Language"}
    if origin:
        headers["Access-Control-Allow-Origin"] = origin
    return json_response({"object": "agent.chat_page_config", **config}, 200, headers)


async def course(visit: LearnerVisit) -> Response:
    code, fields = visit.course.course.code, _course(visit)
    return _panel(visit, None) or documents.course_page(visit.page_root, code, fields)


async def activity(visit: LearnerVisit) -> Response:
    served = visit.activity
    own, workspace, code = served.activity, served.workspace, served.course.code
    if own.role == "survey":
        return _redirect(visit, f"/course/{code}", open=own.key)
    if shut := await _not_open(visit):
        return shut
    embeds = [panel.settings["url"] for panel in workspace.panels if panel.type == "embed"]
    layout = {
        **{name: getattr(workspace, name) for name in ("ai", "title", "layout")},
        "has_steps": bool(workspace.steps),
        "embed_origins": [read_url(as_text(url)).origin for url in embeds if url],
        "has_packaged_page": None in embeds,
    }
    fields = {
        **{name: getattr(own, name) for name in ("key", "title", "summary", "done_when")},
        "profile": served.chat and served.chat.page.profile,
        "settings": _chat_settings(served.chat) if served.chat else {},
        "workspace": layout if workspace.panels or workspace.ai == "off" else None,
    }
    return _panel(visit, served.teaching) or documents.activity_page(
        visit.page_root, code, _course(visit), fields
    )


async def turn_trace(visit: LearnerVisit) -> Response:
    id = visit.request.path_params["run"]
    is_asked_well = visit.sees_panel and runs.ID.fullmatch(id)
    run = await visit.server.store.run(evidence.page_run, id) if is_asked_well else None
    if not run:
        raise HornbookError("turn_not_found", "There is no such turn.", 404)
    shown = ("run_id", "agent", "started_at", "teaching", "usage", "steps", "output")
    return json_response({"object": "turn.trace", **{k: run.get(k) for k in shown}}, 200, NO_STORE)


def notice(
    site: documents.PageRoot, title: str, text: str, status: int = 200, home: str | None = None
) -> Response:
    return documents.notice_page(
        site, title, site.language.translate(text), status=status, home=home
    )


def refusal_notice(site: documents.PageRoot, error: HornbookError) -> Response:
    t = site.language.t
    title = t("Not found") if error.status == 404 else t("Not available")
    return notice(site, title, error.message, error.status)


def _chat_settings(chat: ServedChat) -> Map:
    return chat.page.settings | {"listens": listening_step(chat) is not None}


def _course(visit: LearnerVisit) -> Map:
    return course_fields(visit) | {"appearance": visit.course.course.appearance}


def _panel(visit: LearnerVisit, teaching: Map | None) -> Response | None:
    if visit.request.query_params.get("panel") != "1" or not visit.sees_panel:
        return None
    return panel_page(visit.request, teaching)


def _redirect(visit: LearnerVisit, path: str, **more: str) -> Response:
    query = urlencode(dict(visit.request.query_params) | more)
    return RedirectResponse(visit.root + path + (query and f"?{query}"), 302, NO_STORE)


async def _not_open(visit: LearnerVisit) -> Response | None:
    """A notice, if the activity is open to nobody. The page finds out for one learner."""
    served = visit.activity
    groups = await visit.server.store.run(sections.list_in_course, served.course.code)
    openings = {opening_for(served.activity, section) for section in (None, *groups)}
    if visit.finds_all_open or any(each.state(now()) == "open" for each in openings):
        return None
    text = _why_not(openings, served.course.time_zone, visit.language)
    return notice(
        visit.page_root,
        visit.language.t("Not open"),
        text,
        home=f"{visit.root}/course/{served.course.code}",
    )


def _why_not(openings: set[Opening], zone: str, language: Language) -> str:
    opening, *others = openings
    state = None if others else opening.state(now())
    if state == "upcoming" and opening.opens_at is not None:
        return f"This activity opens on {_local(opening.opens_at, zone, language)}."
    if state == "closed" and opening.closes_at is not None:
        return f"This activity closed on {_local(opening.closes_at, zone, language)}."
    return "This activity is not open now."


def _local(time: int, zone: str, language: Language) -> str:
    try:
        moment = datetime.fromtimestamp(time // 1000, ZoneInfo(zone))
    except (LookupError, ValueError, OSError, OverflowError):
        moment = datetime.fromtimestamp(time // 1000, UTC)
    day = format_date(moment, "long", "en_GB" if language.code == "en" else language.code)
    return language.t("{day} at {time}", day=day, time=f"{moment:%H:%M %Z}")
