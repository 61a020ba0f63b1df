"""What every request passes before it reaches a route."""

import time
import uuid
from typing import Final

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hornbook.hosting.access import bearer, is_local, is_token
from hornbook.server.errors import error_response
from hornbook.server.settings import Settings
from hornbook_kernel.errors import HornbookError

_MOST_WRONG_TOKENS: Final = 30
_WINDOW_SECONDS: Final = 60
_MOST_ADDRESSES: Final = 10_000
_PREFLIGHT: Final = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": (
        "authorization, content-type, idempotency-key, x-platform-id, x-platform-name"
    ),
    "Access-Control-Max-Age": "600",
}


class Gate:
    """Gives each request an id, and answers those that may go no further."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        self._wrong_tokens: dict[str, tuple[float, int]] = {}
        """For each address, when its window began and how many it has sent since."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        request_id = request.state.request_id = str(uuid.uuid4())

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["X-Request-Id"] = request_id
                if self._settings.cors:
                    headers["Access-Control-Allow-Origin"] = self._settings.cors
                    headers.add_vary_header("Origin")
            await send(message)

        try:
            app = self._admit(request)
        except HornbookError as error:
            app = error_response(error, request_id)
        await app(scope, receive, send_with_headers)

    def _admit(self, request: Request) -> ASGIApp:
        token, cors, given = self._settings.token, self._settings.cors, bearer(request)
        address = self._address(request)
        since, wrong = self._wrong_so_far(address)
        if given and wrong >= _MOST_WRONG_TOKENS:
            raise HornbookError(
                "too_many_wrong_tokens", "Too many wrong tokens. Wait a minute.", 429
            )
        if token is None and not is_local(request, cors):
            message = "With no token set, this server answers only its own machine."
            raise HornbookError("local_only", message, 403)
        if request.method == "OPTIONS" and cors:
            return Response(status_code=204, headers=_PREFLIGHT)
        path = request.scope["path"].removeprefix(request.scope.get("root_path", ""))
        if token is None or (path == "/health" and request.method in ("GET", "HEAD")):
            return self._app
        if not token:
            raise HornbookError("token_not_set", "Set VIABLE_ENGINE_TOKEN, and restart.", 503)
        if is_token(given, token):
            return self._app
        if given:
            self._wrong_tokens[address] = (since, wrong + 1)
            if len(self._wrong_tokens) > _MOST_ADDRESSES:
                del self._wrong_tokens[next(iter(self._wrong_tokens))]
        raise HornbookError("invalid_api_key", "Send the server's token as a bearer token.", 401)

    def _address(self, request: Request) -> str:
        """Behind a proxy, only the last address is the proxy's word and not the caller's."""
        forwarded = ",".join(request.headers.getlist("x-forwarded-for"))
        if self._settings.trust_proxy and forwarded:
            return forwarded.rpartition(",")[2].strip()[:64]
        return request.client.host if request.client else ""

    def _wrong_so_far(self, address: str) -> tuple[float, int]:
        now = time.monotonic()
        since, wrong = self._wrong_tokens.get(address, (now, 0))
        return (since, wrong) if now - since < _WINDOW_SECONDS else (now, 0)
