"""The routes, and the app that holds them."""

import json
import os
import warnings
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from importlib.resources import files
from typing import Any

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from hornbook._http.responses import json_response
from hornbook._io.agents import ServedAgent
from hornbook._io.features import features
from hornbook._store import Store, runs
from hornbook._store.retention import retention_cutoff, sweeping
from hornbook.server.api.errors import error_response
from hornbook.server.api.running import ApiExchange
from hornbook.server.console.routes import console_routes, teacher_routes
from hornbook.server.console.services import ConsoleServices
from hornbook.server.gate import Gate
from hornbook.server.learner.routes import learner_routes
from hornbook.server.learner.services import LearnerServices
from hornbook.server.learner.site import site_of, site_warnings
from hornbook.server.packages.live import Library
from hornbook.server.packages.snapshot import LibrarySnapshot
from hornbook.server.settings import Folder, Settings
from hornbook.server.sign_in import SignIn
from hornbook.server.turns.failures import redact_error
from hornbook.server.turns.runner import TurnRunner
from hornbook_kernel import __version__
from hornbook_kernel.errors import HornbookError


def create_app(paths: Folder | Iterable[Folder], **settings: Any) -> Starlette:
    """The agents in these files and folders, as an ASGI app to serve or to mount.

    The keywords are in docs/serving.md. Raises `HornbookError` if an agent or the store cannot
    be used. A host that mounts the app enters `app.router.lifespan_context(app)` in its own
    lifespan, so that old records are swept and turns finish before it stops.
    """
    paths = [paths] if isinstance(paths, str | os.PathLike) else paths
    return Server(paths, Settings(**settings), warnings.warn).app


class Server:
    def __init__(
        self,
        paths: Iterable[Folder],
        settings: Settings,
        warn: Callable[[str], None],
    ) -> None:
        settings.check()
        self._settings = settings
        self.store = Store.open(settings.data_dir, settings.database_url)
        try:
            self.library = Library(paths, settings, self.store, warn, check=site_of)
            for warning in site_warnings(site_of(self.library.snapshot), settings):
                warn(warning)
        except HornbookError:
            self.store.close()
            raise
        self.sign_in = SignIn(settings.token, local_is_enough=settings.trying)
        self._turns = TurnRunner(settings, self.store)
        classroom = LearnerServices(settings, self.store, self.library, self._turns, self.sign_in)
        console = ConsoleServices(
            self.library, self.store, settings, self.sign_in, not settings.trying
        )
        learners = learner_routes(classroom)
        teachers = teacher_routes(console) + ([] if settings.trying else console_routes(console))
        self.app = Starlette(
            routes=[*learners, *teachers, *self._api_routes()],
            middleware=[Middleware(Gate, settings, self.sign_in, learners, teachers)],
            exception_handlers={HornbookError: _failure, 404: _no_route, 405: _no_route},
            lifespan=self._lifespan,
        )
        self.app.router.redirect_slashes = False
        self.app.state.library, self.app.state.store = self.library, self.store

    def _api_routes(self) -> list[Route]:
        agent_routes = {
            "": (self._list, "GET"),
            "/{slug}": (self._agent, "GET"),
            "/{slug}/runs": (self._run, "POST"),
            "/{slug}/runs/{run_id}": (self._kept_run, "GET"),
        }
        return [
            Route("/health", self._health),
            Route("/v1/server", self._describe),
            Route("/openapi.json", _openapi),
            *(
                Route(f"/v1/agents{path}{slash}", endpoint, methods=[method])
                for path, (endpoint, method) in agent_routes.items()
                for slash in ("", "/")
            ),
        ]

    @asynccontextmanager
    async def _lifespan(self, _: Starlette) -> AsyncIterator[None]:
        async with sweeping(self.store, self._settings.keep_days):
            yield
            await self._turns.finish()
        self.store.close()

    async def _health(self, _: Request) -> Response:
        """It does not wait on the store."""
        return json_response({"status": "ok", "agents": len(self.library.snapshot.agents)})

    async def _list(self, _: Request) -> Response:
        agents = (await self.library.now()).agents.values()
        return json_response({"object": "list", "data": list(map(_shown, agents))})

    async def _agent(self, request: Request) -> Response:
        return json_response(_shown(_named(await self.library.now(), request)))

    async def _run(self, request: Request) -> Response:
        snapshot = await self.library.now()
        agent = _named(snapshot, request)
        return await ApiExchange(request, self._turns, snapshot, agent, self._settings).respond()

    async def _kept_run(self, request: Request) -> Response:
        slug = _named(await self.library.now(), request).slug
        run_id = request.path_params["run_id"]
        since = retention_cutoff(self._settings.keep_days)
        is_an_id = runs.ID.fullmatch(run_id)
        run = await self.store.run(runs.read, run_id, slug, since) if is_an_id else None
        if not run:
            raise HornbookError("run_not_found", "There is no such run.", 404)
        return json_response(run, headers={"Cache-Control": "no-store"})

    async def _describe(self, _: Request) -> Response:
        settings, snapshot = self._settings, await self.library.now()
        packages = [
            {
                "file": served.name,
                "format": served.document.get("format", "graph"),
                "title": served.document.get("title", served.document.get("name")),
                "exported_at": served.document.get("exported_at"),
            }
            for served in snapshot.packages
        ]
        return json_response(
            {
                "object": "server",
                "harness_version": __version__,
                "agents": len(snapshot.agents),
                "conversations": settings.keeps_conversations,
                "keep_days": settings.keep_days,
                "packages": packages,
                "features": features(snapshot.agents.values(), snapshot.models, settings.silent),
            }
        )


def _named(snapshot: LibrarySnapshot, request: Request) -> ServedAgent:
    if agent := snapshot.agents.get(request.path_params["slug"]):
        return agent
    raise HornbookError("agent_not_found", "There is no such agent. See /v1/agents.", 404)


def _shown(agent: ServedAgent) -> dict[str, Any]:
    named = {"slug": agent.slug, "name": agent.name, "description": agent.description}
    return {"object": "agent", **named, "published_version": None}


async def _openapi(_: Request) -> Response:
    return json_response(json.loads((files(__package__) / "openapi.json").read_bytes()))


async def _failure(request: Request, error: Exception) -> Response:
    request_id = request.state.request_id
    return error_response(redact_error(error, request_id), request_id)


async def _no_route(request: Request, _: Exception) -> Response:
    return await _failure(request, HornbookError("not_found", "There is no such route.", 404))
