"""`GET /teacher`: the teacher's page for one activity, from all of its records."""

import asyncio
from typing import Final

from starlette.responses import HTMLResponse, Response

from hornbook._api.misconceptions import known_misconceptions
from hornbook._api.suggestions import ClassDocuments, suggest_changes
from hornbook._gateway.backends import Backends
from hornbook._gateway.visits import GatewayVisit
from hornbook._pages.pages import render
from hornbook._pages.teacher import teacher_view
from hornbook._store import Store, concerns, evidence
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.gateway.activities import Activity
from hornbook_kernel.values import as_map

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
        kept = await store.read(
            lambda db: [e for e in evidence.read(db, name) if e.activity == name]
        )
        activity = settings.activities.get(chosen, settings.activity)
        page = await asyncio.to_thread(_page, name, activity, kept)
    total = sum(each.total for each in await store.read(concerns.count_open))
    root = visit.request.scope.get("root_path", "")
    link = render("concerns_link.html", total=total, root=root)
    return HTMLResponse(page.replace("<header>", f"{link}<header>", 1), headers=HEADERS)


def _page(name: str | None, activity: Activity, kept: list[evidence.Evidence]) -> str:
    runs = [each.document for each in kept if each.kind == "run"]
    records = [each.document for each in kept if each.kind == "record"]
    teaching = activity.teaching or (runs[-1].get("teaching") if runs else None)
    found: ClassDocuments = {
        "teaching": as_map(teaching) or None,
        "records": records,
        "runs": runs,
        "known_misconceptions": known_misconceptions(records),
    }
    return teacher_view(**found, title=activity.title or name, suggestions=suggest_changes(**found))
