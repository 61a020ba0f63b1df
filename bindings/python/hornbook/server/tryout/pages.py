"""A try-out's own addresses: its front page, the catalog, how to deploy, and the controls."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from hornbook._http.bodies import read_object
from hornbook._http.responses import json_response
from hornbook._pages.pages import render
from hornbook.resources.catalog import entries
from hornbook.server.console.visits import HEADERS
from hornbook.server.learner.site import site_of
from hornbook.server.learner.trace_panel import Extras
from hornbook.server.packages.admission import activities_by_key
from hornbook.server.packages.drafts import Draft
from hornbook.server.packages.live import Library
from hornbook.server.tryout.package_setup import PackageSetup
from hornbook_kernel.values import Fields, Map, as_map

LINKS: Final = {
    "Lessons": "/",
    "Teacher’s page": "/teacher",
    "Resources": "/resources",
    "Deploy": "/deploy",
}

_MOST_BYTES: Final = 16 * 1024


@dataclass(frozen=True)
class Pages:
    library: Library
    setup: PackageSetup
    extras: Extras
    has_tour: bool
    paths: Sequence[str]

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/", self._front),
            Route("/resources", self._resources),
            Route("/deploy", self._deploy),
            Route("/try/teaching/{code}/{key}", self._change_teaching, methods=["POST"]),
        ]

    async def _front(self, request: Request) -> Response:
        central = self.setup.central
        if central and self.has_tour and request.query_params.get("tour") == "1":
            return RedirectResponse(f"/course/{central.place}?tour=1", 302, HEADERS)
        site = site_of(self.library.snapshot)
        values = {"site": site, "central": central, "has_tour": self.has_tour}
        return self._page(request, "front", "Try Hornbook", **values)

    async def _resources(self, request: Request) -> Response:
        listed = sorted(entries(), key=lambda entry: -entry["connect"]["level"])
        return self._page(request, "resources", "Public goods for AI in schools", entries=listed)

    async def _deploy(self, request: Request) -> Response:
        words = [shlex.quote(path) for path in self.paths] or ["PACKAGE"]
        return self._page(request, "deploy", "From here to a class", packages=words)

    async def _change_teaching(self, request: Request) -> Response:
        served = site_of(self.library.snapshot).activity(**request.path_params)
        sent = Fields(await read_object(request, _MOST_BYTES, "payload_too_large"), "body")
        sent.only(("help", "goal", "ladder"))
        changes: Map = {
            name: (sent.flag(name) or "") if name == "ladder" else sent.text(name, "").strip()
            for name in sent.entries
        }

        def edit(draft: Draft) -> None:
            entry = activities_by_key(draft.document)[served.activity.key]
            settings = as_map(entry.get("teaching")) | changes
            entry["teaching"] = {name: value for name, value in settings.items() if value != ""}

        await self.library.change(served.source.id, edit, "Changed in the panel.")
        note = " The scripted model ignores the goal." if self.extras.is_scripted else ""
        return json_response({"news": f"Saved. It applies from the next message.{note}"})

    def _page(self, request: Request, name: str, title: str, **values: object) -> Response:
        frame = {"title": title, "extras": self.extras, "here": request.scope["path"]}
        return HTMLResponse(
            render(f"try/{name}.html", __package__, **frame, **values), 200, HEADERS
        )
