"""`/teacher/concerns`: the concerns that a gateway has recorded, and marking one as dealt with."""

from typing import Final
from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from hornbook._gateway.backends import Backends
from hornbook._gateway.teacher import HEADERS, require_store
from hornbook._http.addresses import is_same_origin
from hornbook._http.bodies import read_body
from hornbook._http.paging import page_number
from hornbook._pages.pages import render
from hornbook._store import Store, concerns
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.values import iso_time

_MOST_BYTES: Final = 32 * 1024


async def concern_page(backends: Backends, request: Request) -> Response:
    store, root = await require_store(backends), request.scope.get("root_path", "")
    if request.method == "POST":
        await _change(store, request)
        return RedirectResponse(f"{root}/teacher/concerns", 303, HEADERS)
    if id := request.path_params.get("concern"):
        listed, shown = None, [await store.read(concerns.get, id)]
    else:
        listed = await store.read(concerns.page, page_number(request))
        shown = listed.concerns
    values = {"listed": listed, "concerns": shown, "root": root, "when": _in_utc}
    title = "Concerns" if listed else "A concern"
    return HTMLResponse(render("gateway_concerns.html", title=title, **values), headers=HEADERS)


async def _change(store: Store, request: Request) -> None:
    # A browser sends its password with a form that any site posts.
    if not is_same_origin(request):
        raise HornbookError("origin_not_allowed", "A change must come from this page.", 403)
    body = await read_body(request, _MOST_BYTES, "form_too_large")
    form = dict(parse_qsl(body.decode("ascii", "replace")))
    if form.get("action") == "close":
        await store.run(concerns.close, form.get("concern", ""), form.get("note", "").strip())
    elif form.get("action") == "reopen":
        await store.run(concerns.reopen, form.get("concern", ""))
    else:
        raise bad_request("The form's `action` must be close or reopen.")


def _in_utc(time: int) -> str:
    return f"{iso_time(time)[:16].replace('T', ' ')} UTC"
