"""Opening and ending the teacher's session."""

import re
from typing import Final

from starlette.responses import Response

from hornbook._http.addresses import caller_address
from hornbook._http.rates import PerMinute
from hornbook.server.console.forms import read_form
from hornbook.server.console.screens import see_other
from hornbook.server.console.visits import ConsoleVisit
from hornbook_kernel.errors import HornbookError

_MOST_BYTES: Final = 4096
_OWN_PAGE: Final = r"/(?:teacher|console)(?:[/?][!-~]*)?"


class SignInRoutes:
    def __init__(self) -> None:
        self._from_one = PerMinute(10)
        self._from_all = PerMinute(600)

    async def sign_in(self, visit: ConsoleVisit) -> Response:
        request, console = visit.request, visit.console
        form = await read_form(request, _MOST_BYTES)
        onward = form.raw("next")
        if not re.fullmatch(re.escape(visit.root) + _OWN_PAGE, onward):
            is_for_console = request.query_params.get("next") == "console"
            onward = f"{visit.root}/{'console' if is_for_console else 'teacher'}"
        address = caller_address(request, console.settings.trust_proxy)
        if not (self._from_one.take(address) and self._from_all.take(None)):
            visit.problem = HornbookError("rate_limited", "Too many tries. Wait a minute.", 429)
        elif not console.sign_in.accepts(form.raw("token")):
            visit.problem = HornbookError("invalid_api_key", "That is not the token.", 401)
        else:
            response = see_other(onward)
            console.sign_in.begin(request, response)
            return response
        return visit.page("sign_in", onward=onward)


async def sign_out(visit: ConsoleVisit) -> Response:
    response = await to_teacher(visit)
    await visit.console.sign_in.end(visit.request, response)
    return response


async def to_teacher(visit: ConsoleVisit) -> Response:
    return see_other(f"{visit.root}/teacher")
