"""The server, with a try-out's own pages in front and the panel beside every learner's page."""

import asyncio
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from hornbook._scripted.lessons import plain_keys
from hornbook.server.app import Server
from hornbook.server.learner.site import ServedActivity, site_of
from hornbook.server.learner.trace_panel import Extras
from hornbook.server.mode import TRY_OUT
from hornbook.server.settings import Settings
from hornbook.server.tryout.package_setup import PackageSetup, choose_files
from hornbook.server.tryout.pages import LINKS, Pages
from hornbook.server.tryout.scripted import SCRIPT, SCRIPTED_SERVICES, Script
from hornbook.services.openai.address import Address
from hornbook_kernel.errors import bad_request
from hornbook_kernel.values import as_list, as_text

PAUSE_SECONDS = 2.4


class TryOut:
    """An ASGI app. With no `paths` it serves the examples."""

    def __init__(
        self,
        paths: Sequence[str],
        settings: Settings,
        *,
        is_scripted: bool,
        has_tour: bool = False,
        warn: Callable[[str], None],
    ) -> None:
        self.model = "Scripted model" if is_scripted else f"Live model at {_model_host()}"
        settings = replace(settings, panel=True)
        # The scripted demo promises that no request goes out.
        mode = replace(TRY_OUT, downloads_files=not is_scripted)
        if is_scripted:
            settings = replace(settings, services=SCRIPTED_SERVICES, silent=True)
        files, more = choose_files(paths, warn)
        self._server = server = Server(files, settings, warn, mode)
        self._setup = PackageSetup(server.library, is_scripted, warn)
        asyncio.run(self._setup.fill(more))
        asyncio.run(self._setup.invent_class(server.store))
        if not site_of(server.library.snapshot).addresses():
            raise bad_request(f"There is no course or agent to try in {', '.join(paths)}.")
        if has_tour and self._setup.central is None:
            raise bad_request(
                "The tour shows the fractions example. To see it, do not name a package."
            )
        self._extras = Extras(self.model, is_scripted, LINKS)
        self._has_tour, self._is_scene_due = has_tour, False
        pages = Pages(server.library, self._setup, self._extras, has_tour, paths)
        server.app.router.routes[:0] = pages.routes()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"].startswith(("/course/", "/chat/")):
            self._prepare(Request(scope))
        await self._server.app(scope, receive, send)

    def _prepare(self, request: Request) -> None:
        scope, query = request.scope, request.query_params
        if request.headers.get("sec-fetch-dest") == "document" and "panel" not in query:
            scope["query_string"] += b"&panel=1"
        extras, script = self._extras, Script()
        if (activity := self._activity(scope["path"])) and activity.agent:
            extras = replace(extras, changes_at=f"/try/teaching/{activity.place}")
            if extras.is_scripted:
                extras, script = self._scripted(request, activity, extras)
        request.state.panel = extras
        SCRIPT.set(script)

    def _scripted(
        self, request: Request, activity: ServedActivity, extras: Extras
    ) -> tuple[Extras, Script]:
        scene = self._setup.scenes.get(activity.source.id, {})
        extras = replace(extras, starters=tuple(map(as_text, as_list(scene.get("starters")))))
        quizzes = (panel.quiz for panel in activity.workspace.panels if panel.quiz)
        keys = plain_keys(item for quiz in quizzes for item in quiz.items)
        if activity is not self._setup.central:
            return extras, Script(scene, keys=keys)
        # The first message after the tour's page is opened is the scene's, and is paced.
        is_tour = self._has_tour and request.query_params.get("tour") == "1"
        is_paced = self._is_scene_due and request.scope["path"].endswith("/messages")
        self._is_scene_due = is_tour or (self._is_scene_due and not is_paced)
        question, tries = as_text(scene["question"]), tuple(map(as_text, as_list(scene["tries"])))
        fragment = f"#{activity.workspace.panels[0].id}/{question}"
        extras = replace(extras, fragment=fragment, question=question, tries=tries, is_tour=is_tour)
        return extras, Script(scene, PAUSE_SECONDS if is_paced else 0, keys)

    def _activity(self, path: str) -> ServedActivity | None:
        _, kind, code, key, *_ = f"{path}/".split("/")
        course = site_of(self._server.library.snapshot).courses.get(code)
        return course.activities.get(key) if course and kind == "course" else None


def _model_host() -> str:
    """An address that could never be called is refused now, and not at the first message."""
    address = Address(*(os.environ.get(name, "") for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY")))
    return urlsplit(address.shown()).netloc
