"""Who may use a gateway."""

from base64 import b64decode

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp

from hornbook._gateway.failures import error_response
from hornbook._gateway.headers import REPORT_HEADERS
from hornbook._gateway.settings import Settings
from hornbook._http.access import bearer, is_local, is_token
from hornbook._http.app import BaseGate
from hornbook_kernel.errors import HornbookError


class Gate(BaseGate):
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        super().__init__(app, settings.cors, exposed=list(REPORT_HEADERS.values()))
        self._settings = settings

    def admit(self, request: Request) -> None:
        settings = self._settings
        # Every route also answers with a slash at its end.
        path = request.scope["path"] = request.scope["path"].rstrip("/")
        if not settings.token and not is_local(request, settings.cors):
            message = (
                "This gateway has no token, so it serves only its own machine. Start it with "
                "--token-env to serve others."
            )
            raise HornbookError("local_only", message, 403)
        is_teachers = path.removeprefix(request.scope.get("root_path", "")).startswith("/teacher")
        needs_password = is_teachers or (settings.token and path != "/health")
        if needs_password and not is_token(_credential(request, settings), settings.password):
            raise HornbookError("invalid_token", "The token or password is missing or wrong.", 401)

    def refusal(self, request: Request, error: HornbookError) -> Response:
        return error_response(request, error)


def _credential(request: Request, settings: Settings) -> str | None:
    """The first that is there. With no key of the gateway's own, the bearer is upstream's key."""
    return (
        request.headers.get("x-viable-token")
        or (bearer(request) if settings.upstream.key else None)
        or _basic_password(request)
    )


def _basic_password(request: Request) -> str | None:
    scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
    try:
        login = b64decode(encoded).decode("latin-1") if scheme.lower() == "basic" else ""
    except ValueError:
        return None
    return login.partition(":")[2]
