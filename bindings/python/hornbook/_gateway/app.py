"""The ASGI app: from a request to its route, and from any failure to OpenAI's error envelope."""

import asyncio
import re
from collections.abc import Callable, Coroutine
from typing import Final, TypeAlias

from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.routing import Router
from starlette.types import ASGIApp, Receive, Scope, Send

from hornbook._gateway import routes
from hornbook._gateway.access import admit
from hornbook._gateway.backends import Backends
from hornbook._gateway.completions import complete
from hornbook._gateway.events import events
from hornbook._gateway.headers import REPORT_HEADERS
from hornbook._gateway.settings import Settings
from hornbook._gateway.teacher import teacher
from hornbook._gateway.visits import GatewayVisit
from hornbook._http.bodies import read_object
from hornbook._http.callers import hang_up
from hornbook._http.log import log_line
from hornbook._http.responses import json_response
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map

_Handler: TypeAlias = Callable[[Backends, GatewayVisit], Coroutine[None, None, None]]

_ROUTES: Final[dict[str, _Handler]] = {
    "POST /v1/chat/completions": complete,
    "GET /health": routes.health,
    r"GET /v1/models(/(?!\.\.?$)[^/]+)?": routes.models,
    "POST /v1/embeddings": routes.embeddings,
    "POST /v1/check": routes.check,
    "POST /v1/teaching/instructions": routes.instructions,
    "POST /v1/misconceptions": routes.misconceptions,
    "GET /teacher": teacher,
    r"\w+ /v1/responses(/.*)?": routes.responses,
}


def create_app(settings: Settings) -> ASGIApp:
    """Raises `provider_error` for an address or a key that could never be used."""
    backends = Backends(settings)
    app = Router(default=_Gateway(backends), lifespan=backends.running)
    if not settings.cors:
        return app
    return CORSMiddleware(
        app,
        allow_origins=[settings.cors],
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
        expose_headers=list(REPORT_HEADERS.values()),
    )


class _Gateway:
    def __init__(self, backends: Backends) -> None:
        self._backends = backends
        self._settings = backends.settings
        self._calls = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        visit = GatewayVisit(Request(scope, receive), send, self._settings)
        path = scope["path"].rstrip("/")
        try:
            admit(visit.request, path, self._settings)
            await self._serve(_handler(scope["method"], path), visit)
        except HornbookError as error:
            if error.status >= 500:
                # A message can quote an endpoint, which can quote a learner.
                log_line(code=error.code, status=error.status)
            await self._fail(visit, path, error)
        except Exception as error:
            log_line(code="gateway_failed", reason=type(error).__name__)
            await self._fail(visit, path, HornbookError("gateway_failed", "A fault of ours.", 500))

    async def _serve(self, handler: _Handler, visit: GatewayVisit) -> None:
        if handler in (routes.health, routes.responses):
            return await handler(self._backends, visit)
        if self._calls >= self._settings.most_calls:
            raise HornbookError("too_many_calls", "The gateway is full. Try again shortly.", 429)
        self._calls += 1
        try:
            if visit.request.method == "POST":
                most = self._settings.most_body_bytes
                visit.body = await read_object(visit.request, most, "request_too_large")
            return await _unless_left(handler(self._backends, visit), visit.request)
        finally:
            self._calls -= 1

    async def _fail(self, visit: GatewayVisit, path: str, error: HornbookError) -> None:
        kind = "upstream_error" if error.status >= 500 else "invalid_request_error"
        headers = {"Retry-After": "1"} if error.status == 429 else {}
        if error.status == 401:
            kind, scheme = "authentication_error", "Basic" if path == "/teacher" else "Bearer"
            headers["WWW-Authenticate"] = f'{scheme} realm="viable-harness"'
        message = self._backends.upstream.address.mask(error.message)
        body: Map = {"error": {"message": message, "type": kind, "param": None, "code": error.code}}
        if visit.is_streaming:
            # The blank line ends any event that upstream left unfinished.
            await visit.write(b"\n\n" + events([body]), last=True)
        else:
            await visit.answer(json_response(body, error.status, headers))


def _handler(method: str, path: str) -> _Handler:
    for pattern, handler in _ROUTES.items():
        if re.fullmatch(pattern, f"{method} {path}"):
            return handler
    raise HornbookError("not_found", "There is no such route. The base URL ends in /v1.", 404)


async def _unless_left(work: Coroutine[None, None, None], request: Request) -> None:
    """Do the work, and stop it if the caller leaves."""
    working, leaving = asyncio.create_task(work), asyncio.create_task(hang_up(request))
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
    finally:
        leaving.cancel()
        working.cancel()
        await asyncio.wait([working])
    if not working.cancelled():
        working.result()
