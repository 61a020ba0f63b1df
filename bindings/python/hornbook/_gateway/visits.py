"""One request to the gateway: what its headers say, and what it holds open."""

import asyncio
from contextlib import ExitStack
from typing import Final

from starlette.requests import Request

from hornbook._gateway.settings import Settings
from hornbook._gateway.upstream import is_plain
from hornbook._http.access import bearer, is_token
from hornbook._io import clock
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.gateway.activities import PSEUDONYM_RULE, Activity, is_pseudonym
from hornbook_kernel.values import Map, as_text

_FORWARDED: Final = ("OpenAI-Organization", "OpenAI-Project")


class GatewayVisit:
    def __init__(self, request: Request, settings: Settings) -> None:
        self.request = request
        self.body: Map = {}
        self.at = clock.now()
        self.resources = ExitStack()
        """Closed when the response has been sent, or the caller has left."""
        self._settings = settings
        self.clock = asyncio.get_running_loop().time
        self._began = self.clock()

    def restart_clock(self) -> None:
        """Time in the queue is neither upstream's nor part of the call's limit."""
        self._began = self.clock()

    @property
    def deadline(self) -> float:
        return self._began + self._settings.timeout_seconds

    @property
    def elapsed_ms(self) -> int:
        return round(1000 * (self.clock() - self._began))

    @property
    def section(self) -> str | None:
        sent = self.request.headers.get("x-viable-section", "")
        return sent.encode("latin-1").decode("utf-8", "replace") or None

    @property
    def upstream_headers(self) -> dict[str, str]:
        given = self.request.headers
        headers = {name: given[name] for name in _FORWARDED if name in given}
        key = bearer(self.request)
        if key and not is_token(key, self._settings.token or ""):
            headers["Authorization"] = f"Bearer {key}"
        return {name: value for name, value in headers.items() if is_plain(value)}

    @property
    def learner(self) -> str | None:
        user = self.body.get("user")
        return self.pseudonym("learner") or (as_text(user) if is_pseudonym(user) else None)

    def pseudonym(self, what: str) -> str | None:
        """The header `X-Viable-<what>`."""
        given = self.request.headers.get(f"x-viable-{what}")
        if given and not is_pseudonym(given):
            message = f"X-Viable-{what.title()} must be {PSEUDONYM_RULE}."
            raise HornbookError(f"invalid_{what}", message, 400)
        return given or None

    def activity(self, required: bool) -> Activity:
        name, choices = self.pseudonym("activity"), self._settings.activities
        if not choices or not (name or required):
            return self._settings.activity
        if not name:
            raise HornbookError(
                "activity_required", "Name an activity in the X-Viable-Activity header.", 400
            )
        if name not in choices:
            raise HornbookError("activity_not_found", f"There is no activity `{name}`.", 404)
        return choices[name]
