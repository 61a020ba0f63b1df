"""The gateway's routes, and the app that holds them."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from functools import partial
from typing import Final, TypeAlias

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from hornbook._gateway import routes
from hornbook._gateway.backends import Backends
from hornbook._gateway.completions import complete, respond
from hornbook._gateway.concern_page import concern_page
from hornbook._gateway.failures import error_response, log_failure
from hornbook._gateway.gate import Gate
from hornbook._gateway.settings import Settings
from hornbook._gateway.teacher import teacher
from hornbook._gateway.visits import GatewayVisit
from hornbook._http.app import build_app
from hornbook._http.callers import unless_caller_leaves
from hornbook_kernel.safety import ConcernWatch
from hornbook_kernel.values import as_text

_Handler: TypeAlias = Callable[[Backends, GatewayVisit], Coroutine[None, None, Response]]


def _in_turn(handler: _Handler, reads_message: bool = False) -> _Handler:
    """The handler, once the call has a place. A `message` with a clear concern needs none."""

    async def handle(backends: Backends, visit: GatewayVisit) -> Response:
        watch = ConcernWatch(backends.settings.policy.phrases)
        if reads_message:
            watch.read(as_text(visit.body.get("message")))
        if not watch.flagged:
            await backends.take_place(visit, _is_never_urgent)
        return await handler(backends, visit)

    return handle


async def _is_never_urgent() -> bool:
    return False


_CALLS: Final[tuple[tuple[str, str, _Handler], ...]] = (
    # These two take a place themselves, once they have read the learner's message.
    ("POST", "/v1/chat/completions", complete),
    ("POST", "/v1/responses", respond),
    ("GET", "/v1/models", _in_turn(routes.models)),
    ("GET", "/v1/models/{model:path}", _in_turn(routes.models)),
    ("POST", "/v1/embeddings", _in_turn(routes.embeddings)),
    ("POST", "/v1/check", _in_turn(routes.check, reads_message=True)),
    ("POST", "/v1/teaching/instructions", _in_turn(routes.instructions, reads_message=True)),
    ("POST", "/v1/misconceptions", _in_turn(routes.misconceptions)),
    ("GET", "/teacher", _in_turn(teacher)),
)
"""The routes that count towards `most_calls`."""
_ANY_METHOD: Final = ("GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")


def create_app(settings: Settings) -> Starlette:
    """Raises `provider_error` for an address or a key that could never be used."""
    backends = Backends(settings)
    app = build_app(
        [
            *(
                Route(path, _Endpoint(handler, backends), methods=[method])
                for method, path, handler in _CALLS
            ),
            Route("/health", partial(routes.health, backends)),
            Route("/metrics", backends.metrics.respond),
            *(
                Route(path, partial(concern_page, backends), methods=["GET", "POST"])
                for path in ("/teacher/concerns", "/teacher/concerns/{concern}")
            ),
            Route("/v1/responses/{rest:path}", routes.stored_responses, methods=_ANY_METHOD),
        ],
        gate=Middleware(Gate, settings),
        failure=error_response,
        no_route=routes.NO_ROUTE,
        running=backends.running,
    )
    app.state.notifier = backends.notifier
    return app


@dataclass(frozen=True)
class _Endpoint:
    """An ASGI app, so that a call keeps its place until the last of its response is sent."""

    handler: _Handler
    backends: Backends

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        visit = GatewayVisit(Request(scope, receive), self.backends.settings)
        with visit.resources:
            try:
                response = await self._respond(visit)
            except Exception as error:
                raise log_failure(error, self.backends.upstream.address) from None
            await response(scope, receive, send)

    async def _respond(self, visit: GatewayVisit) -> Response:
        if visit.request.method == "POST":
            visit.body = await self.backends.bodies.read(visit.request, visit.resources)
        return await unless_caller_leaves(self.handler(self.backends, visit), visit.request)
