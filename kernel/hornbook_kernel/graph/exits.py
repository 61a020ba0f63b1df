"""Where a run can really go from a step of a valid graph (GRAPH-23, GRAPH-24).

This is narrower than a step's targets, which include branches that its type never takes.
"""

from typing import Final

from hornbook_kernel.graph.nodes import Node, Nodes, reach
from hornbook_kernel.steps.agent.drawn import drawn_tools
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, trim, truthy

_BRANCHES: Final = {
    "condition": ("true", "false"),
    "guardrail": ("pass", "fail"),
    "loop": ("continue", "done"),
    "vetting": ("passed", "unverified", "attention"),
    "each": ("done",),
    "parallel": ("join",),
}


def exits(node: Node) -> Map:
    """Each way that the step can end, by name, and where the walk goes then."""
    if node.type == "output":
        return {}
    if node.type == "condition" and isinstance(cases := node.config.get("cases"), list):
        return _case_exits(node, cases)
    if node.type == "router":
        routes = [as_text(as_map(route).get("name")) for route in as_list(node.setting("routes"))]
        return {name: node.branch(name, "fallback") for name in [*routes, "fallback"]}
    if node.type in _BRANCHES:
        return {name: node.branch(name) for name in _BRANCHES[node.type]}
    return {"next": node.next}


def branch_names(node: Node) -> set[str]:
    """The branches that a run can take from the step."""
    if node.type == "agent":
        return set(drawn_tools(node.config))
    paths = as_list(node.setting("paths")) if node.type == "parallel" else []
    own = {"each"} if node.type == "each" else set(map(as_text, paths))
    return own.union(exits(node)) - {"next"}


def onward(node: Node) -> list[Value]:
    """The steps that can come next, those of a nested walk included."""
    return [*_nested_starts(node), *exits(node).values()]


def inside(node: Node, nodes: Nodes) -> Nodes:
    """Find the steps in the body of a For each or of a drawn tool, or on a Parallel's paths."""
    stop = node.branch("join") if node.type == "parallel" else node.id
    return reach(nodes, _nested_starts(node), onward, stop)


def _nested_starts(node: Node) -> list[Value]:
    if node.type == "parallel":
        return [node.branches.get(as_text(path)) for path in as_list(node.setting("paths"))]
    if node.type == "agent":
        return [node.branches.get(name) for name in drawn_tools(node.config)]
    return [node.branches.get("each")] if node.type == "each" else []


def _case_exits(node: Node, cases: list[Value]) -> Map:
    found: Map = {}
    for index, case in enumerate(map(as_map, cases)):
        test = case.get("when")
        if truthy(test):
            found[f"cases[{index}].to"] = case.get("to")
        if test is True or trim(as_text(test)) == "true":
            return found
    return found | {"default": node.setting("default", node.next)}
