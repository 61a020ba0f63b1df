"""`GET /teacher`: the teacher's page for one activity."""

import asyncio
from typing import Final

from starlette.responses import HTMLResponse, Response

from hornbook._api.misconceptions.graphs import find_by_ids
from hornbook._api.suggestions import suggest_from
from hornbook._gateway.backends import Backends
from hornbook._gateway.visits import GatewayVisit
from hornbook._http.history import History, read_history
from hornbook._pages.pages import render
from hornbook._pages.teacher import summary_values
from hornbook._pages.times import shown_time
from hornbook._store import Store, concerns, evidence
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, as_map

_UNNAMED: Final = "_"
HEADERS: Final = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


async def require_store(backends: Backends) -> Store:
    """The store, once it has the records of the calls that have been answered."""
    if backends.record_writer is None:
        raise HornbookError(
            "no_records",
            "This gateway keeps no records. Start it with --data-dir to keep them.",
            404,
        )
    await backends.record_writer.finish()
    return backends.record_writer.store


async def teacher(backends: Backends, visit: GatewayVisit) -> Response:
    store, settings = await require_store(backends), backends.settings
    names = [name or _UNNAMED for name in await store.read(evidence.activities)]
    chosen = visit.request.query_params.get("activity")
    if not chosen and len(names) > 1:
        page = render("activities.html", title="Choose an activity", names=names, unnamed=_UNNAMED)
    else:
        if chosen and chosen not in names and chosen not in settings.activities:
            raise HornbookError("no_records", "There are no records of that activity.", 404)
        chosen = chosen or next(iter(names), _UNNAMED)
        name = None if chosen == _UNNAMED else chosen
        of_latest_run: Map = {}

        def note_teaching(item: evidence.Evidence) -> None:
            nonlocal of_latest_run
            if item.kind == "run":
                of_latest_run = as_map(item.document.get("teaching"))

        history = await read_history(store, visit.request, name, note_teaching)
        activity = settings.activities.get(chosen, settings.activity)
        teaching = as_map(activity.teaching) or of_latest_run or None
        page = await asyncio.to_thread(_page, activity.title or name, teaching, history)
    total = sum(each.total for each in await store.read(concerns.count_open))
    root = visit.request.scope.get("root_path", "")
    link = render("concerns_link.html", total=total, root=root)
    return HTMLResponse(page.replace("<header>", f"{link}<header>", 1), headers=HEADERS)


def _page(title: str | None, teaching: Map | None, history: History) -> str:
    known = find_by_ids(history.summary.misconception_ids(), None)
    offered = suggest_from(history.summary, teaching=teaching, known_misconceptions=known)
    values = summary_values(
        history.summary,
        teaching=teaching,
        title=title,
        suggestions=offered,
        known_misconceptions=known,
    )
    values |= {"history": history, "shown_time": shown_time, "zone": "UTC"}
    return render("gateway_teacher.html", **values)
