"""The routes, and the app that holds them."""

import asyncio
import json
import os
import re
import warnings
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any, Final

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from hornbook.hosting.responses import json_response
from hornbook.server.agents import ServedAgent, load_agents, warnings_at_start
from hornbook.server.errors import as_told, error_response
from hornbook.server.exchange import Exchange
from hornbook.server.features import features
from hornbook.server.gate import Gate
from hornbook.server.settings import Settings
from hornbook.server.turns import Turns
from hornbook.services import Components, Knowledge, MemoryFiles, OpenAIChat, Services
from hornbook.store import Store, runs
from hornbook.store.memories import StoredMemory
from hornbook.store.retention import kept_since, sweeping
from hornbook_kernel import __version__
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.formats.kinds import PACKAGE_FORMAT

_RUN_ID: Final = re.compile(r"agtr_[0-9a-f]{32}")


def create_app(paths: Iterable[str | os.PathLike[str]], **settings: Any) -> Starlette:
    """The agents in these files and folders, as an ASGI app to serve or to mount.

    The keywords are in docs/serving.md. Raises `HornbookError` if an agent or the store cannot
    be used. A host that mounts the app enters `app.router.lifespan_context(app)` in its own
    lifespan, so that old records are swept and turns finish before it stops.
    """
    return Server(paths, Settings(**settings), warnings.warn).app


class Server:
    def __init__(
        self,
        paths: Iterable[str | os.PathLike[str]],
        settings: Settings,
        warn: Callable[[str], None],
    ) -> None:
        if settings.keep_days and not settings.keeps_conversations:
            raise bad_request(
                "Keeping things for some days needs a store: a data folder or a database."
            )
        self._settings = settings
        self.agents = {agent.slug: agent for agent in load_agents(paths, warn)}
        for agent in self.agents.values():
            for warning in warnings_at_start(agent, settings.models):
                warn(f"{agent.slug}: {warning}")
        self.store = Store.open(settings.data_dir, settings.database_url)
        self._files = {agent.file: agent.package.document for agent in self.agents.values()}
        self._services = {file: self._services_for(file) for file in self._files}
        self._turns = Turns(settings, self.store)
        self._under_way: set[asyncio.Task[Any]] = set()
        agent_routes = {
            "": (self._list, "GET"),
            "/{slug}": (self._agent, "GET"),
            "/{slug}/runs": (self._run, "POST"),
            "/{slug}/runs/{run_id}": (self._kept_run, "GET"),
        }
        self.app = Starlette(
            routes=[
                Route("/health", self._health),
                Route("/v1/server", self._describe),
                Route("/openapi.json", _openapi),
                *(
                    Route(f"/v1/agents{path}{slash}", endpoint, methods=[method])
                    for path, (endpoint, method) in agent_routes.items()
                    for slash in ("", "/")
                ),
            ],
            middleware=[Middleware(Gate, settings)],
            exception_handlers={HornbookError: _failure, 404: _no_route, 405: _no_route},
            lifespan=self._lifespan,
        )
        self.app.router.redirect_slashes = False

    def _services_for(self, file: Path) -> Services:
        """One set for each file, so that its knowledge is indexed once."""
        settings = self._settings
        services: Services = {
            "chat": OpenAIChat(),
            "component": Components(allow=settings.allow_components, folder=file.parent),
        }
        if settings.knowledge or self._files[file].get("format") == PACKAGE_FORMAT:
            services["search_knowledge"] = Knowledge(file, folders=settings.knowledge)
        if settings.memory_dir is not None:
            services["memory"] = MemoryFiles(settings.memory_dir)
        elif settings.keeps_conversations:
            services["memory"] = StoredMemory(self.store)
        return services | settings.services

    @asynccontextmanager
    async def _lifespan(self, _: Starlette) -> AsyncIterator[None]:
        async with sweeping(self.store, self._settings.keep_days):
            yield
            # These are turns whose callers have left. Each ends within its own time limit.
            if self._under_way:
                await asyncio.wait(self._under_way, timeout=self._settings.timeout)
        self.store.close()

    async def _health(self, _: Request) -> Response:
        return json_response({"status": "ok", "agents": len(self.agents)})

    async def _list(self, _: Request) -> Response:
        return json_response({"object": "list", "data": list(map(_shown, self.agents.values()))})

    async def _agent(self, request: Request) -> Response:
        return json_response(_shown(self._named(request)))

    async def _run(self, request: Request) -> Response:
        agent = self._named(request)
        exchange = Exchange(request, agent, self._services[agent.file], self._settings, self._turns)
        self._under_way.add(exchange.task)
        exchange.task.add_done_callback(self._under_way.discard)
        return await exchange.respond()

    async def _kept_run(self, request: Request) -> Response:
        slug, run_id = self._named(request).slug, request.path_params["run_id"]
        since = kept_since(self._settings.keep_days)
        is_an_id = _RUN_ID.fullmatch(run_id)
        run = await self.store.run(runs.read, run_id, slug, since) if is_an_id else None
        if not run:
            raise HornbookError("run_not_found", "There is no such run.", 404)
        return json_response(run, headers={"Cache-Control": "no-store"})

    async def _describe(self, _: Request) -> Response:
        settings = self._settings
        packages = [
            {
                "file": file.name,
                "format": document.get("format", "graph"),
                "title": document.get("title", document.get("name")),
                "exported_at": document.get("exported_at"),
            }
            for file, document in self._files.items()
        ]
        return json_response(
            {
                "object": "server",
                "harness_version": __version__,
                "agents": len(self.agents),
                "conversations": settings.keeps_conversations,
                "keep_days": settings.keep_days,
                "packages": packages,
                "features": features(self.agents.values(), settings.models, settings.silent),
            }
        )

    def _named(self, request: Request) -> ServedAgent:
        if agent := self.agents.get(request.path_params["slug"]):
            return agent
        raise HornbookError("agent_not_found", "There is no such agent. See /v1/agents.", 404)


def _shown(agent: ServedAgent) -> dict[str, Any]:
    named = {"slug": agent.slug, "name": agent.name, "description": agent.description}
    return {"object": "agent", **named, "published_version": None}


async def _openapi(_: Request) -> Response:
    return json_response(json.loads((files(__package__) / "openapi.json").read_bytes()))


async def _failure(request: Request, error: Exception) -> Response:
    request_id = request.state.request_id
    return error_response(as_told(error, request_id), request_id)


async def _no_route(request: Request, _: Exception) -> Response:
    return await _failure(request, HornbookError("not_found", "There is no such route.", 404))
