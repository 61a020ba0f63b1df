"""Every address that a learner's browser uses. None needs the server's token."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Final

from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from hornbook._http.responses import json_response
from hornbook.server.learner import (
    activity_endpoints,
    chats,
    cited_passages,
    downloads,
    first_turn,
    identity,
    packaged_pages,
    page_endpoints,
    voice,
)
from hornbook.server.learner.activity_session import ActivitySession
from hornbook.server.learner.annotations import annotations
from hornbook.server.learner.drafts import draft, tick
from hornbook.server.learner.home import home
from hornbook.server.learner.messages import PageExchange
from hornbook.server.learner.pages.assets import asset_routes
from hornbook.server.learner.refusals import NO_STORE, redact_for_learner, refusal_response
from hornbook.server.learner.services import LearnerServices
from hornbook.server.learner.trace_panel import panel_routes
from hornbook.server.learner.visits import LearnerVisit
from hornbook.server.learner.writes import once
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map

_Endpoint = Callable[[LearnerVisit], Awaitable[Response]]


def _stored(answer: Callable[[Connection, LearnerVisit], Map | None]) -> _Endpoint:
    """An endpoint that is one transaction."""

    async def endpoint(visit: LearnerVisit) -> Response:
        data = await visit.server.store.run(answer, visit)
        return Response(None, 204, NO_STORE) if data is None else json_response(data, 200, NO_STORE)

    return endpoint


def _in_activity_session(answer: Callable[[ActivitySession], Map]) -> _Endpoint:
    return _stored(once(lambda db, visit: answer(ActivitySession(db, visit))))


async def _history(visit: LearnerVisit) -> Response:
    found = await visit.server.store.run(chats.history, visit)
    return json_response(await asyncio.to_thread(chats.history_view, visit, found), 200, NO_STORE)


async def _study(_: LearnerVisit) -> Response:
    raise HornbookError("study_not_found", "This server runs no studies.", 404)


_CHAT: Final[dict[str, _Endpoint]] = {
    "messages": lambda visit: PageExchange(visit).respond(),
    "history": _history,
    "stop": _stored(once(chats.stop)),
    "rate": _stored(once(chats.rate)),
    "leave": _stored(identity.leave),
    "after": _stored(chats.record_after_signals),
    "learner": _stored(chats.describe_no_learner),
    "transcribe": voice.transcribe,
    "study": _study,
}
_COURSE: Final[dict[str, _Endpoint]] = {
    "home": _stored(home),
    "join": _stored(identity.join),
    "leave": _stored(identity.leave),
    "section": _stored(once(identity.choose_section)),
    "study": _study,
}
_ACTIVITY: Final[dict[str, _Endpoint]] = _CHAT | {
    "learner": _stored(first_turn.describe_learner),
    "open": _in_activity_session(activity_endpoints.begin),
    "done": _in_activity_session(activity_endpoints.done),
    "panels": _in_activity_session(activity_endpoints.panels),
    "step": _in_activity_session(activity_endpoints.step),
    "questions": _in_activity_session(activity_endpoints.questions),
    "events": _in_activity_session(activity_endpoints.events),
    "draft": _in_activity_session(draft),
    "ticks": _in_activity_session(tick),
    "embed": _in_activity_session(activity_endpoints.embed_reports),
    "annotations": _in_activity_session(annotations),
}
_OF_A_PANEL: Final[dict[str, _Endpoint]] = {
    "reading": downloads.reading,
    "embed": packaged_pages.give_address,
}


def learner_routes(server: LearnerServices) -> list[BaseRoute]:
    def route(path: str, endpoint: _Endpoint, method: str, is_page: bool = False) -> Route:
        async def serve(request: Request) -> Response:
            return await _handle_request(server, request, endpoint, is_page)

        return Route(path, serve, methods=[method])

    def page(path: str, endpoint: _Endpoint) -> list[Route]:
        return [route(path + slash, endpoint, "GET", is_page=True) for slash in ("", "/")]

    def posts(path: str, endpoints: Mapping[str, _Endpoint]) -> Route:
        return route(path + "/{name}", partial(_handle_post, endpoints), "POST")

    routes = [
        *asset_routes(),
        *panel_routes(),
        route("/", page_endpoints.front, "GET", is_page=True),
        route("/media/{name}", downloads.send_turn_media, "GET"),
        route("/package-files/{path:path}", cited_passages.cited_file, "GET", is_page=True),
        route("/teacher/turns/{run}/trace", page_endpoints.turn_trace, "GET"),
    ]
    for chat in ("/chat/{slug}", "/v1/agents/{slug}/chat"):
        routes += page(chat, page_endpoints.chat)
        routes += [route(chat + "/config", page_endpoints.chat_config, "GET"), posts(chat, _CHAT)]
    for course in ("/course/{code}", "/v1/learn/{code}"):
        activity = course + "/{key}"
        routes += [*page(course, page_endpoints.course), *page(activity, page_endpoints.activity)]
        routes += [posts(course, _COURSE), posts(activity, _ACTIVITY)]
        for name, endpoint in _OF_A_PANEL.items():
            handle = partial(_handle_panel_post, name, endpoint)
            routes += [route(f"{activity}/{name}/{{panel}}", handle, "POST")]
        routes += [route(activity + "/embed/{panel}/{digest}", packaged_pages.send_page, "GET")]
    return routes


async def _handle_post(endpoints: Mapping[str, _Endpoint], visit: LearnerVisit) -> Response:
    name = visit.request.path_params["name"]
    if name not in endpoints:
        raise HornbookError("not_found", "There is nothing at this address.", 404)
    return await endpoints[name](await visit.with_body(name))


async def _handle_panel_post(name: str, endpoint: _Endpoint, visit: LearnerVisit) -> Response:
    return await endpoint(await visit.with_body(name))


async def _handle_request(
    server: LearnerServices, request: Request, endpoint: _Endpoint, is_page: bool
) -> Response:
    visit = LearnerVisit(request, server, await server.library.now(), {})
    try:
        return await endpoint(replace(visit, is_teacher=await server.sign_in.holds(request)))
    except Exception as error:
        told = redact_for_learner(error, request.state.request_id)
    if is_page:
        return page_endpoints.refusal_notice(visit.page_root, told)
    return refusal_response(told, request.state.request_id, visit.language)
