"""A page behind the teacher's sign-in, and the changes that its forms ask for."""

from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass, field
from typing import Final, NamedTuple
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from hornbook._http.addresses import is_same_origin
from hornbook._http.callers import unless_caller_leaves
from hornbook._http.responses import json_response
from hornbook.server.console.forms import read_form
from hornbook.server.console.services import ConsoleServices
from hornbook.server.console.visits import HEADERS, NEWS_COOKIE, ConsoleVisit
from hornbook.server.turns.failures import redact_error
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.limits import MIB

PACKAGE: Final = "/console/packages/{package}"

_SECRET_PARAMETERS: Final = ("token", "access_token")
_LONGEST_NEWS: Final = 300


class ActionResult(NamedTuple):
    news: str
    """It passes through a cookie, so it names no learner."""
    go_to: str | None = None


Show = Callable[[ConsoleVisit], Coroutine[None, None, Response]]
Action = Callable[[ConsoleVisit], Awaitable[ActionResult | Response]]


@dataclass(frozen=True)
class Screen:
    path: str
    show: Show
    actions: Mapping[str, Action] = field(default_factory=dict)
    """By the form's `action` field."""
    most_bytes: int = MIB
    needs_store: bool = True
    """Whether its changes are refused on a server that keeps nothing."""

    def route(self, console: ConsoleServices, unsigned: Show | None = None) -> Route:
        """`unsigned` answers a post that is about the sign-in itself."""

        async def endpoint(request: Request) -> Response:
            visit = ConsoleVisit(request, console, console.library.snapshot, is_signed_in=False)
            try:
                visit.is_signed_in = await console.sign_in.holds(request)
                _admit(visit)
                if unsigned and request.method == "POST" and set(request.query_params) <= {"next"}:
                    return await unsigned(visit)
                return await self._answer(visit)
            except Exception as error:
                return _refusal(visit, redact_error(error, request.state.request_id))

        return Route(self.path, endpoint, methods=["GET", "POST"])

    async def _answer(self, visit: ConsoleVisit) -> Response:
        if not visit.is_signed_in:
            message = "Sign in with the server's token, or send it as a bearer token."
            raise HornbookError("sign_in_required", message, 401)
        visit.snapshot = await visit.console.library.latest()
        if visit.request.method != "POST":
            return await unless_caller_leaves(self.show(visit), visit.request)
        try:
            outcome = await self._act(visit)
        except HornbookError as error:
            if not _wants_html(visit):
                raise
            snapshot = await visit.console.library.latest()
            return await self.show(
                ConsoleVisit(visit.request, visit.console, snapshot, True, visit.form, error)
            )
        if not isinstance(outcome, ActionResult):
            return outcome
        response = see_other(outcome.go_to or visit.here)
        news = quote(outcome.news[:_LONGEST_NEWS], errors="replace")
        response.set_cookie(NEWS_COOKIE, news, 60, path=visit.root or "/", httponly=True)
        return response

    async def _act(self, visit: ConsoleVisit) -> ActionResult | Response:
        if not (
            visit.request.headers.get("origin") or visit.console.sign_in.has_bearer(visit.request)
        ):
            raise _cross_origin_error()
        visit.form = await read_form(visit.request, self.most_bytes)
        if not (action := self.actions.get(visit.form.raw("action"))):
            raise bad_request(f"The form's `action` must be one of: {', '.join(self.actions)}.")
        if self.needs_store and not visit.console.can_save:
            message = "Nothing can be saved. Start the server with --data-dir or --database-url."
            raise HornbookError("no_store", message, 409)
        return await action(visit)


def see_other(address: str) -> Response:
    return RedirectResponse(address, 303, HEADERS)


def _admit(visit: ConsoleVisit) -> None:
    request = visit.request
    if any(name in request.query_params for name in _SECRET_PARAMETERS):
        message = (
            "Do not put the token in an address, because logs and browser histories would keep it."
        )
        raise HornbookError("token_in_url", message, 400)
    if request.method == "POST" and not is_same_origin(request):
        raise _cross_origin_error()


def _cross_origin_error() -> HornbookError:
    message = "A change must come from this server's own pages, or with the bearer token."
    return HornbookError("origin_not_allowed", message, 403)


def _refusal(visit: ConsoleVisit, error: HornbookError) -> Response:
    if not _wants_html(visit):
        told = {"message": str(error), "code": error.code}
        return json_response({"error": told}, error.status, HEADERS)
    if error.code != "sign_in_required":
        visit.problem = error
        return visit.page("notice")
    if visit.request.method == "POST":
        message = "Your session had ended, so nothing was saved. Sign in, and try again."
        visit.problem = HornbookError(error.code, message, error.status)
    return visit.page("sign_in", onward=visit.here)


def _wants_html(visit: ConsoleVisit) -> bool:
    return "text/html" in visit.request.headers.get("accept", "")
