"""Putting the host's models in place of those that a graph names."""

from dataclasses import dataclass
from typing import Final

from hornbook_kernel.values import Fields, Map, Value, as_map, as_text, trim, truthy
from hornbook_kernel.vetting import DEFAULT_REVIEWER

_ROLES: Final = ("reply", "reviewer", "picker", "speech", "image", "transcribe")
_SERVER_KEYS: Final = ("meaning", "reads")
_ROLE_OF_TYPE: Final = {
    **dict.fromkeys(("llm", "agent", "vetting", "router", "guardrail", "memory"), "reply"),
    **{role: role for role in ("speech", "image", "transcribe")},
}
# These types are given no model that they did not name: they may not need one.
_ONLY_IF_NAMED: Final = ("router", "guardrail", "memory")


@dataclass(frozen=True, slots=True)
class ModelPlan:
    roles: dict[str, str]
    renames: dict[str, str]

    @classmethod
    def from_json(cls, plan: Fields) -> "ModelPlan":
        """A role holds a name, or like `map` an object from one name to another."""
        plan.only((*_ROLES, "map", *_SERVER_KEYS))
        roles: dict[str, str] = {}
        renames: dict[str, str] = {}
        for key in (*_ROLES, "map"):
            if key == "map" or isinstance(plan.value(key), dict):
                names = plan.inner(key)
                renames |= {name: _name(names, name) for name in names.entries}
            elif plan.value(key) is not None:
                roles[key] = _name(plan, key)
        return cls(roles, renames)

    def model(self, named: Value, role: str = "reply") -> Value:
        return self.renames.get(as_text(named)) or self.roles.get(role) or named

    def apply(self, graph: Value) -> Value:
        """The graph with its models replaced. It has not been checked yet, and may be anything."""
        nodes = as_map(graph).get("nodes")
        if not isinstance(nodes, list) or not (self.roles.keys() - {"picker"} or self.renames):
            return graph
        return as_map(graph) | {"nodes": [self._node(node) for node in nodes]}

    def _node(self, node: Value) -> Value:
        kind, config = as_text(as_map(node).get("type")), as_map(node).get("config")
        if kind not in _ROLE_OF_TYPE or not isinstance(config, dict | None):
            return node
        named = as_map(config).get("model")
        if kind in _ONLY_IF_NAMED and not truthy(named):
            return node
        models: Map = {"model": self.model(named, _ROLE_OF_TYPE[kind])}
        if kind == "vetting":
            reviewer = as_map(config).get("verification_model") or DEFAULT_REVIEWER
            models["verification_model"] = self.roles.get("reviewer") or self.model(reviewer)
        return as_map(node) | {"config": as_map(config) | models}


def _name(fields: Fields, key: str) -> str:
    if not (name := trim(fields.text(key))):
        raise fields.fault(key, "must name a model")
    return name
