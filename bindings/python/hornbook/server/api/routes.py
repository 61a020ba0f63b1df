"""The agent API's routes."""

import json
from dataclasses import dataclass
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from hornbook._http.health import health_response, report_health
from hornbook._http.notifier import Notifier
from hornbook._http.responses import json_response
from hornbook._io.agents import ServedAgent
from hornbook._io.features import features
from hornbook._store import Store, runs
from hornbook._store.retention import retention_cutoff
from hornbook.server.api.running import ApiExchange
from hornbook.server.packages.live import Library
from hornbook.server.packages.snapshot import LibrarySnapshot
from hornbook.server.settings import Settings
from hornbook.server.turns.runner import TurnRunner
from hornbook_kernel import __version__
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map


@dataclass(frozen=True)
class AgentApi:
    settings: Settings
    store: Store
    library: Library
    turns: TurnRunner
    notifier: Notifier

    def routes(self) -> list[Route]:
        agent_routes = {
            "": (self._list, "GET"),
            "/{slug}": (self._agent, "GET"),
            "/{slug}/runs": (self._run, "POST"),
            "/{slug}/runs/{run_id}": (self._kept_run, "GET"),
        }
        return [
            Route("/health", self._health),
            Route("/metrics", self.turns.metrics.respond),
            Route("/v1/server", self._describe),
            Route("/openapi.json", _openapi),
            *(
                Route(f"/v1/agents{path}{slash}", endpoint, methods=[method])
                for path, (endpoint, method) in agent_routes.items()
                for slash in ("", "/")
            ),
        ]

    async def _health(self, request: Request) -> Response:
        health = await report_health(self.turns.backlog, self.notifier)
        return health_response(request, health | {"agents": len(self.library.snapshot.agents)})

    async def _list(self, _: Request) -> Response:
        agents = (await self.library.now()).agents.values()
        return json_response({"object": "list", "data": list(map(_shown, agents))})

    async def _agent(self, request: Request) -> Response:
        return json_response(_shown(_named(await self.library.now(), request)))

    async def _run(self, request: Request) -> Response:
        snapshot = await self.library.now()
        agent = _named(snapshot, request)
        return await ApiExchange(request, self.turns, snapshot, agent, self.settings).respond()

    async def _kept_run(self, request: Request) -> Response:
        slug = _named(await self.library.now(), request).slug
        run_id = request.path_params["run_id"]
        since = retention_cutoff(self.settings.keep_days)
        is_an_id = runs.ID.fullmatch(run_id)
        run = await self.store.run(runs.read, run_id, slug, since) if is_an_id else None
        if not run:
            raise HornbookError("run_not_found", "There is no such run.", 404)
        return json_response(run, headers={"Cache-Control": "no-store"})

    async def _describe(self, _: Request) -> Response:
        settings, snapshot = self.settings, await self.library.now()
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


def _shown(agent: ServedAgent) -> Map:
    named: Map = {"slug": agent.slug, "name": agent.name, "description": agent.description}
    return {"object": "agent", **named, "published_version": None}


async def _openapi(_: Request) -> Response:
    return json_response(json.loads((files("hornbook.server") / "openapi.json").read_bytes()))
