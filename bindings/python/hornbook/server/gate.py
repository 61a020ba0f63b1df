"""What every request passes before it reaches a route."""

import uuid
from collections.abc import Sequence
from typing import Final, Literal

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hornbook._http.access import bearer, is_local
from hornbook._http.addresses import caller_address
from hornbook._http.rates import PerMinute
from hornbook.server.api.errors import error_response
from hornbook.server.learner.page_endpoints import notice
from hornbook.server.settings import Settings
from hornbook.server.sign_in import SignIn
from hornbook_kernel.errors import HornbookError

_Caller = Literal["learner", "teacher", "app"]

_MOST_WRONG_TOKENS: Final = 30
_PREFLIGHT: Final = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": (
        "authorization, content-type, idempotency-key, x-platform-id, x-platform-name"
    ),
    "Access-Control-Max-Age": "600",
}


class Gate:
    """Gives each request an id, and answers those that may go no further.

    Learners' routes need no token, and teachers' have their own sign-in. Both come before the
    API's in the router, so a request that one of them matches cannot reach the API.
    """

    def __init__(
        self,
        app: ASGIApp,
        settings: Settings,
        sign_in: SignIn,
        learners: Sequence[BaseRoute],
        teachers: Sequence[BaseRoute],
    ) -> None:
        self._app = app
        self._settings = settings
        self._sign_in = sign_in
        self._routes: dict[_Caller, Sequence[BaseRoute]] = {
            "learner": learners,
            "teacher": teachers,
        }
        self._wrong_tokens = PerMinute(_MOST_WRONG_TOKENS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request, caller = Request(scope), self._caller(scope)
        request_id = request.state.request_id = str(uuid.uuid4())
        request.state.address = caller_address(request, self._settings.trust_proxy)
        cors = self._settings.cors if caller == "app" else None

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["X-Request-Id"] = request_id
                if cors:
                    headers["Access-Control-Allow-Origin"] = cors
                    headers["Access-Control-Expose-Headers"] = "Retry-After, X-Request-Id"
                    headers.add_vary_header("Origin")
            await send(message)

        try:
            app = self._admit(request, caller, cors)
        except HornbookError as error:
            app = error_response(error, request_id)
            if caller != "app" and "text/html" in request.headers.get("accept", ""):
                root = scope.get("root_path", "")
                app = notice(root, "Not available", error.message, error.status)
        await app(scope, receive, send_with_headers)

    def _caller(self, scope: Scope) -> _Caller:
        for caller, routes in self._routes.items():
            if any(route.matches(scope)[0] is Match.FULL for route in routes):
                return caller
        return "app"

    def _admit(self, request: Request, caller: _Caller, cors: str | None) -> ASGIApp:
        token, address = self._settings.token, request.state.address
        is_offered = bearer(request) is not None and self._reads_token(request, caller)
        if is_offered and self._wrong_tokens.is_spent(address):
            raise HornbookError(
                "too_many_wrong_tokens", "Too many wrong tokens. Wait a minute.", 429
            )
        if token is None and not is_local(request, cors):
            message = "With no token set, this server answers only its own machine."
            raise HornbookError("local_only", message, 403)
        if request.method == "OPTIONS" and cors:
            return Response(status_code=204, headers=_PREFLIGHT)
        path = request.scope["path"].removeprefix(request.scope.get("root_path", ""))
        is_health = path == "/health" and request.method in ("GET", "HEAD")
        if is_health or (token is None and caller == "app"):
            return self._app
        if token == "":
            raise HornbookError("token_not_set", "Set VIABLE_ENGINE_TOKEN, and restart.", 503)
        if self._sign_in.has_bearer(request):
            return self._app
        if is_offered:
            self._wrong_tokens.take(address)
        if caller == "app":
            message = "Send the server's token as a bearer token."
            raise HornbookError("invalid_api_key", message, 401)
        return self._app

    def _reads_token(self, request: Request, caller: _Caller) -> bool:
        """A proxy that signs learners in may add its own bearer token, which is then no guess."""
        return caller != "learner" or self._settings.panel or "try" in request.query_params
