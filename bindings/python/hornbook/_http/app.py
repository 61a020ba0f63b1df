"""The app that the server and the gateway both are: a gate, routes, and one way to refuse."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from hornbook._http.log import use_default_handler
from hornbook.services.openai.connections import connections_on_this_loop
from hornbook_kernel.errors import HornbookError


class BaseGate(ABC):
    """The middleware that every request passes before it reaches a route."""

    def __init__(self, app: ASGIApp, cors_origin: str | None, exposed: Sequence[str]) -> None:
        """Pages at `cors_origin` may call, and may read the `exposed` headers."""
        self._app = app
        self.cors: CORSMiddleware | None = None
        if cors_origin:
            self.cors = CORSMiddleware(
                self.guarded,
                allow_origins=[cors_origin],
                allow_methods=["GET", "POST"],
                allow_headers=["*"],
                expose_headers=exposed,
            )

    @abstractmethod
    def admit(self, request: Request) -> Response | None:
        """Raise `HornbookError` to refuse the request, or give a response to answer it here."""

    @abstractmethod
    def refusal(self, request: Request, error: HornbookError) -> Response: ...

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self.serve if scope["type"] == "http" else self._app)(scope, receive, send)

    async def serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self.cors or self.guarded)(scope, receive, send)

    async def guarded(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        try:
            answer = self.admit(request)
        except HornbookError as error:
            answer = self.refusal(request, error)
        await (answer or self._app)(scope, receive, send)


def build_app(
    routes: Sequence[BaseRoute],
    *,
    gate: Middleware,
    failure: Callable[[Request, HornbookError], Response],
    no_route: str,
    running: Callable[[], AbstractAsyncContextManager[None]],
) -> Starlette:
    """`failure` puts a route's error in the host's envelope, and `no_route` is a 404's message.

    `running` is entered for as long as the app is served.
    """

    async def failed(request: Request, error: Exception) -> Response:
        if not isinstance(error, HornbookError):
            error = HornbookError("not_found", no_route, 404)
        return failure(request, error)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        async with connections_on_this_loop(), running():
            yield

    use_default_handler()
    app = Starlette(
        routes=routes,
        middleware=[gate],
        exception_handlers={HornbookError: failed, 404: failed, 405: failed},
        lifespan=lifespan,
    )
    app.router.redirect_slashes = False
    return app
