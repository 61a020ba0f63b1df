"""What every request passes before it reaches a route."""

import uuid
from collections.abc import Sequence
from functools import lru_cache
from typing import Final, Literal

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hornbook._http.access import bearer, is_local
from hornbook._http.addresses import caller_address
from hornbook._http.app import BaseGate
from hornbook._http.rates import PerMinute
from hornbook.server.api.errors import error_response
from hornbook.server.learner.page_endpoints import refusal_notice
from hornbook.server.learner.pages.documents import PageRoot
from hornbook.server.learner.pages.languages import choose_language
from hornbook.server.settings import Settings
from hornbook.server.sign_in import SignIn
from hornbook_kernel.errors import HornbookError

_Caller = Literal["learner", "teacher", "app"]

_MOST_WRONG_TOKENS: Final = 30
_PATHS_REMEMBERED: Final = 256
_PREFLIGHT: Final = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": (
        "authorization, content-type, idempotency-key, x-platform-id, x-platform-name"
    ),
    "Access-Control-Max-Age": "600",
}


class Gate(BaseGate):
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
        super().__init__(app, settings.cors, exposed=["Retry-After", "X-Request-Id"])
        self._settings = settings
        self._sign_in = sign_in
        self._routes: dict[_Caller, Sequence[BaseRoute]] = {
            "learner": learners,
            "teacher": teachers,
        }
        self._caller = lru_cache(_PATHS_REMEMBERED)(self._find_caller)
        self._wrong_tokens = PerMinute(_MOST_WRONG_TOKENS)

    async def serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        request_id = request.state.request_id = str(uuid.uuid4())
        request.state.address = caller_address(request, self._settings.trust_proxy)
        request.state.caller = self._caller(
            request.method, scope["path"], scope.get("root_path", "")
        )

        async def send_with_id(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["X-Request-Id"] = request_id
            await send(message)

        if self.cors and (origin := self._allowed_origin(request)):
            # The API names its one origin in every answer, and `admit` answers OPTIONS itself.
            await self.cors.simple_response(
                scope, receive, send_with_id, Headers({"origin": origin})
            )
        else:
            await self.guarded(scope, receive, send_with_id)

    def admit(self, request: Request) -> Response | None:
        caller, cors = request.state.caller, self._allowed_origin(request)
        token, address = self._settings.token, request.state.address
        is_offered = bearer(request) is not None and self._reads_token(request, caller)
        if is_offered and self._wrong_tokens.is_spent(address):
            raise HornbookError(
                "too_many_wrong_tokens", "Too many wrong tokens. Wait a minute.", 429
            )
        if token is None and not is_local(request, cors):
            message = (
                "This server has no token, so it serves only its own machine. Start it with "
                "--token-env to serve others."
            )
            raise HornbookError("local_only", message, 403)
        if request.method == "OPTIONS" and cors:
            return Response(status_code=204, headers=_PREFLIGHT)
        path = request.scope["path"].removeprefix(request.scope.get("root_path", ""))
        is_health = path == "/health" and request.method in ("GET", "HEAD")
        if is_health or (token is None and caller == "app"):
            return None
        if token == "":
            raise HornbookError(
                "token_not_set",
                "This server has no token yet. Set VIABLE_ENGINE_TOKEN, and restart it.",
                503,
            )
        if self._sign_in.has_bearer(request):
            return None
        if is_offered:
            self._wrong_tokens.take(address)
        if caller == "app":
            message = "Send the server's token as a bearer token."
            raise HornbookError("invalid_api_key", message, 401)
        return None

    def refusal(self, request: Request, error: HornbookError) -> Response:
        if request.state.caller != "app" and "text/html" in request.headers.get("accept", ""):
            root = request.scope.get("root_path", "")
            language = choose_language(request.headers.get("accept-language", ""))
            return refusal_notice(PageRoot(root, language), error)
        return error_response(error, request.state.request_id)

    def _allowed_origin(self, request: Request) -> str | None:
        return self._settings.cors if request.state.caller == "app" else None

    def _find_caller(self, method: str, path: str, root_path: str) -> _Caller:
        scope = {"type": "http", "method": method, "path": path, "root_path": root_path}
        for caller, routes in self._routes.items():
            if any(route.matches(scope)[0] is Match.FULL for route in routes):
                return caller
        return "app"

    def _reads_token(self, request: Request, caller: _Caller) -> bool:
        """A proxy that signs learners in may add its own bearer token, which is then no guess."""
        return caller != "learner" or self._settings.panel or "try" in request.query_params
