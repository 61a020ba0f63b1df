"""What the steps of served agents need from outside: models, knowledge, agents and the web."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Final

from hornbook._io.agents import ServedAgent
from hornbook._io.contents import objects
from hornbook_kernel.formats.places import places
from hornbook_kernel.step_protocol.models import ModelPlan
from hornbook_kernel.values import Map, as_list, as_map, as_text, to_text, truthy
from hornbook_kernel.vetting import DEFAULT_REVIEWER

_ROLES: Final = ("reply", "reviewer", "helper", "speech", "image", "transcribe")
_ROLE_OF_TYPE: Final = {
    **dict.fromkeys(("llm", "agent", "vetting"), "reply"),
    **dict.fromkeys(("router", "guardrail", "memory"), "helper"),
    **{role: role for role in ("speech", "image", "transcribe")},
}


@dataclass(frozen=True, slots=True)
class AgentStep:
    agent: str
    id: str
    type: str
    config: Map
    planned: Map
    """The config once the operator's models are in it."""

    @property
    def name(self) -> str:
        return f"{self.agent}/{self.id}"

    @property
    def runs(self) -> Map:
        """How a component is run. Empty for any other step."""
        manifest = self.config["manifest"] if self.type == "component" else None
        return as_map(as_map(manifest).get("runs"))

    def knowledge_bases(self) -> list[str]:
        routes = {"knowledge": "knowledge_bases[]", "agent": "tools.knowledge_bases[]"}
        return self._texts(routes)

    def called_agents(self) -> list[str]:
        return self._texts({"subagent": "slug", "agent": "tools.agents[]"})

    def _texts(self, routes: dict[str, str]) -> list[str]:
        found = places(("$", self.config), routes[self.type]) if self.type in routes else []
        return [as_text(value) for _, value in found]


def steps_of(agents: Iterable[ServedAgent], plan: ModelPlan) -> Iterator[AgentStep]:
    for agent in agents:
        graph = agent.graph
        pairs = zip(objects(graph, "nodes[]"), objects(plan.apply(graph), "nodes[]"), strict=True)
        for node, planned in pairs:
            configs = as_map(node.get("config")), as_map(planned.get("config"))
            yield AgentStep(agent.slug, as_text(node["id"]), as_text(node["type"]), *configs)


def models_of(steps: Iterable[AgentStep]) -> list[Map]:
    """A row for each model in each role. It is a `default` when no step names it."""
    uses: dict[tuple[str, str, str], list[tuple[AgentStep, bool]]] = {}
    for step in steps:
        if step.type in _ROLE_OF_TYPE and truthy(named := step.config.get("model")):
            key = (_ROLE_OF_TYPE[step.type], to_text(named), to_text(step.planned["model"]))
            uses.setdefault(key, []).append((step, True))
        if step.type == "vetting":
            key = ("reviewer", _reviewer(step.config), _reviewer(step.planned))
            uses.setdefault(key, []).append((step, truthy(step.config.get("verification_model"))))
    return [
        {
            "role": role,
            "model": model,
            "replaced_by": None if used == model else used,
            "default": not any(is_named for _, is_named in uses[role, model, used]),
            "steps": [step.name for step, _ in uses[role, model, used]],
        }
        for role, model, used in sorted(uses, key=lambda key: (_ROLES.index(key[0]), key))
    ]


def _reviewer(config: Map) -> str:
    return to_text(config.get("verification_model") or DEFAULT_REVIEWER)


def find_outside_calls(steps: Iterable[AgentStep]) -> Iterator[Map]:
    """An Agent step's fetch tool has no address, since its model chooses one."""
    for step in steps:
        call: Map = {"agent": step.agent, "step": step.id, "kind": "fetch_url", "address": None}
        if step.type == "http":
            yield call | {"address": step.config.get("url")}
        elif step.type == "agent" and truthy(as_map(step.config.get("tools")).get("fetch")):
            yield call
        elif step.runs:
            manifest = as_map(step.config["manifest"])
            call |= {"kind": f"component_{step.runs['kind']}", "component": manifest["id"]}
            call |= {key: manifest[key] for key in ("receives", "sends_to")}
            if step.runs["kind"] == "mcp":
                server = as_map(step.runs["server"])
                yield call | {"starts": [server["command"], *as_list(server.get("args"))]}
            else:
                yield call | {"address": step.runs["entry"]}
