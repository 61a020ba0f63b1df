"""The server's parts, and the app that holds their routes."""

import os
import warnings
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from functools import partial
from typing import Unpack

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response

from hornbook._http.app import build_app
from hornbook._http.metrics import Metrics
from hornbook._http.notifier import Notifier, check_public_url
from hornbook._store import Store
from hornbook._store.retention import sweeping
from hornbook.server.api.errors import error_response
from hornbook.server.api.routes import AgentApi
from hornbook.server.api.running import REFUSED_RUN, store_refused_run
from hornbook.server.console.routes import console_routes, teacher_routes
from hornbook.server.console.services import ConsoleServices
from hornbook.server.gate import Gate
from hornbook.server.learner.caring import REFUSED_MESSAGE, store_refused_message
from hornbook.server.learner.routes import learner_routes
from hornbook.server.learner.services import LearnerServices
from hornbook.server.learner.site import site_of, site_warnings
from hornbook.server.mode import FOR_A_CLASS, Mode
from hornbook.server.packages.live import Library
from hornbook.server.settings import Folder, Keywords, Settings
from hornbook.server.sign_in import SignIn
from hornbook.server.turns.failures import redact_error
from hornbook.server.turns.runner import TurnRunner
from hornbook_kernel.errors import HornbookError


def create_app(paths: Folder | Iterable[Folder], **settings: Unpack[Keywords]) -> Starlette:
    """Make an ASGI app that serves the agents and courses in these files and folders.

    You can serve the app by itself, or mount it in your own. Most keywords match a flag of
    `hornbook serve`. Raises `HornbookError` if an agent or the store cannot be used.

    If you mount the app, enter `app.router.lifespan_context(app)` in your own app's lifespan. That
    is what removes old records, sends notices of concerns, and lets turns finish before the server
    stops.
    """
    paths = [paths] if isinstance(paths, str | os.PathLike) else paths
    return Server(paths, Settings(**settings), warnings.warn).app


class Server:
    def __init__(
        self,
        paths: Iterable[Folder],
        settings: Settings,
        warn: Callable[[str], None],
        mode: Mode = FOR_A_CLASS,
        secret: str | None = None,
    ) -> None:
        """`secret` is what teachers sign in with, where workers with no token must share one."""
        settings.check()
        check_public_url(settings.public_url)
        self._settings = settings
        self.store = Store.open(settings.data_dir, settings.database_url)
        try:
            link = f"{(settings.public_url or '').rstrip('/')}/console/concerns"
            self.notifier = notifier = Notifier(self.store, settings.notice_urls, link)
            if settings.notify and not settings.public_url:
                warn("Without `public_url`, the link in a notice is only a path.")
            self.library = Library(paths, settings, self.store, warn, check=site_of)
            for warning in site_warnings(site_of(self.library.snapshot), settings, mode):
                warn(warning)
        except HornbookError:
            self.store.close()
            raise
        self.sign_in = SignIn(
            secret or settings.token, self.store, local_is_enough=mode.trusts_this_machine
        )
        self._turns = turns = TurnRunner(settings, self.store, Metrics(self.store))
        for_learners = LearnerServices(
            settings, self.store, self.library, turns, self.sign_in, mode
        )
        learners = learner_routes(for_learners)
        turns.backlog.handle(REFUSED_MESSAGE, partial(store_refused_message, for_learners))
        turns.backlog.handle(REFUSED_RUN, store_refused_run)
        console = ConsoleServices(self.library, self.store, settings, self.sign_in, mode, notifier)
        teachers = teacher_routes(console) + (console_routes(console) if mode.has_console else [])
        api = AgentApi(settings, self.store, self.library, turns, notifier)
        self.app = build_app(
            [*learners, *teachers, *api.routes()],
            gate=Middleware(Gate, settings, self.sign_in, learners, teachers),
            failure=_failure,
            no_route="There is no such route.",
            running=self._running,
        )
        self.app.state.library, self.app.state.store = self.library, self.store

    @asynccontextmanager
    async def _running(self) -> AsyncIterator[None]:
        async with (
            sweeping(self.store, self._settings.keep_days),
            self.notifier.running(),
            self._turns.backlog.running(),
        ):
            yield
            await self._turns.finish()
        self.store.close()


def _failure(request: Request, error: HornbookError) -> Response:
    request_id = request.state.request_id
    return error_response(redact_error(error, request_id), request_id)
