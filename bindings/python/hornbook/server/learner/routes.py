"""Every address that a learner's browser uses. None needs the server's token."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Final

from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from hornbook._http.responses import json_response
from hornbook.server.learner import chats, downloads, entrances, identity, working
from hornbook.server.learner.annotations import annotations
from hornbook.server.learner.drafts import draft
from hornbook.server.learner.home import home
from hornbook.server.learner.messages import PageExchange, no_voice
from hornbook.server.learner.pages.assets import asset_routes
from hornbook.server.learner.refusals import NO_STORE, for_learner, refusal_response
from hornbook.server.learner.room import Classroom
from hornbook.server.learner.sittings import Sitting
from hornbook.server.learner.trace_panel import panel_routes
from hornbook.server.learner.visits import Visit
from hornbook.server.turns.kept import Json
from hornbook_kernel.errors import HornbookError

_Endpoint = Callable[[Visit], Awaitable[Response]]


def _stored(answer: Callable[[Connection, Visit], Json | None]) -> _Endpoint:
    """An endpoint that is one transaction."""

    async def endpoint(visit: Visit) -> Response:
        data = await visit.room.store.run(answer, visit)
        return Response(None, 204, NO_STORE) if data is None else json_response(data, 200, NO_STORE)

    return endpoint


def _at_work(answer: Callable[[Sitting], Json]) -> _Endpoint:
    return _stored(lambda db, visit: answer(Sitting(db, visit)))


async def _history(visit: Visit) -> Response:
    found = await visit.room.store.run(chats.history, visit)
    return json_response(await asyncio.to_thread(chats.history_shown, visit, *found), 200, NO_STORE)


async def _transcribe(_: Visit) -> Response:
    raise no_voice()


async def _study(_: Visit) -> Response:
    raise HornbookError("study_not_found", "This server runs no studies.", 404)


_CHAT: Final[dict[str, _Endpoint]] = {
    "messages": lambda visit: PageExchange(visit).respond(),
    "history": _history,
    "rate": _stored(chats.rate),
    "after": _stored(chats.after),
    "learner": _stored(chats.nobody),
    "transcribe": _transcribe,
    "study": _study,
}
_COURSE: Final[dict[str, _Endpoint]] = {
    "home": _stored(home),
    "join": _stored(identity.join),
    "leave": _stored(identity.leave),
    "section": _stored(identity.choose_section),
    "study": _study,
}
_ACTIVITY: Final[dict[str, _Endpoint]] = _CHAT | {
    "learner": _stored(identity.who),
    "open": _at_work(working.begin),
    "done": _at_work(working.done),
    "panels": _at_work(working.panels),
    "step": _at_work(working.step),
    "questions": _at_work(working.questions),
    "events": _at_work(working.events),
    "draft": _at_work(draft),
    "annotations": _at_work(annotations),
}


def learner_routes(room: Classroom) -> list[BaseRoute]:
    def route(path: str, endpoint: _Endpoint, method: str, is_page: bool = False) -> Route:
        async def serve(request: Request) -> Response:
            return await _served(room, request, endpoint, is_page)

        return Route(path, serve, methods=[method])

    def page(path: str, endpoint: _Endpoint) -> list[Route]:
        return [route(path + slash, endpoint, "GET", is_page=True) for slash in ("", "/")]

    def posts(path: str, endpoints: Mapping[str, _Endpoint]) -> Route:
        return route(path + "/{name}", partial(_posted, endpoints), "POST")

    routes = [
        *asset_routes(),
        *panel_routes(),
        route("/", entrances.front, "GET", is_page=True),
        route("/media/{name}", downloads.made_media, "GET"),
        route("/package-files/{path:path}", downloads.cited_file, "GET", is_page=True),
        route("/teacher/turns/{run}/trace", entrances.turn_trace, "GET"),
    ]
    for chat in ("/chat/{slug}", "/v1/agents/{slug}/chat"):
        routes += page(chat, entrances.chat)
        routes += [route(chat + "/config", entrances.chat_config, "GET"), posts(chat, _CHAT)]
    for course in ("/course/{code}", "/v1/learn/{code}"):
        activity = course + "/{key}"
        routes += [*page(course, entrances.course), *page(activity, entrances.activity)]
        routes += [posts(course, _COURSE), posts(activity, _ACTIVITY)]
        routes += [route(activity + "/reading/{panel}", _reading, "POST")]
    return routes


async def _posted(endpoints: Mapping[str, _Endpoint], visit: Visit) -> Response:
    name = visit.request.path_params["name"]
    if name not in endpoints:
        raise HornbookError("not_found", "There is nothing at this address.", 404)
    return await endpoints[name](await visit.with_body(name))


async def _reading(visit: Visit) -> Response:
    return await downloads.reading(await visit.with_body("reading"))


async def _served(
    room: Classroom, request: Request, endpoint: _Endpoint, is_page: bool
) -> Response:
    visit = Visit(request, room, await room.library.now(), {})
    try:
        return await endpoint(visit)
    except Exception as error:
        told = for_learner(error, request.state.request_id)
    if is_page:
        title = "Not found" if told.status == 404 else "Not available"
        return entrances.notice(visit.root, title, told.message, told.status)
    return refusal_response(told, request.state.request_id)
