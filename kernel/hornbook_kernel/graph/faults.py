"""The faults that make a graph invalid, in the order of spec/graph.md.

A step's own settings are checked by its type, and editor data in `editor_data`.
"""

from collections.abc import Iterator
from itertools import islice
from operator import attrgetter
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.graph.editor_data import group_faults, sketch_faults
from hornbook_kernel.graph.nodes import REPLYING, Node, Nodes, by_id, quoted, reach, read_node
from hornbook_kernel.steps import STEP_TYPES
from hornbook_kernel.steps.agent.drawn import MOST_TOOLS, drawn_tools
from hornbook_kernel.values import (
    Map,
    Value,
    as_list,
    as_map,
    as_text,
    is_whole,
    json_text,
    kind_of,
    size_of,
    utf8_length,
)

MOST_STEPS: Final = 100
GRAPH_BYTES: Final = 262_144
CONFIG_BYTES: Final = 32_768
RUN_LIMITS: Final = {"max_model_calls": (1, 60), "timeout_seconds": (10, 120)}

_MOST_BYTES_A_UNIT: Final = len(r"\u0000")
_TARGETS: Final = attrgetter("targets")


def check_graph(graph: Value) -> None:
    """Raise `invalid_graph`, with every fault as a detail, unless the graph is valid."""
    if faults := graph_faults(graph):
        raise HornbookError("invalid_graph", "The graph is not valid.", 400, faults)


def graph_faults(graph: Value) -> list[str]:
    """Every fault, each naming its step and setting. A valid graph has none."""
    if not isinstance(graph, dict):
        return [f"A graph must be an object, not {kind_of(graph)}."]
    try:
        may_be_large = size_of(graph) * _MOST_BYTES_A_UNIT > CONFIG_BYTES
    except HornbookError as error:
        return [f"The graph's size or depth is past what can be checked. {error.message}"]
    # Writing a graph out costs more than all the other checks, and few are near a limit.
    return list(_faults(graph, _bytes(graph) if may_be_large else 0))


def _faults(graph: Map, size: int) -> Iterator[str]:
    written = as_list(graph.get("nodes"))
    too_large, too_many = size > GRAPH_BYTES, len(written) > MOST_STEPS
    if too_large:
        yield f"The graph's size is {size:,} bytes, over the limit of {GRAPH_BYTES:,}."
    yield from islice(sketch_faults(graph.get("sketch")), 1)
    yield from islice(_run_limit_faults(graph.get("run_limits")), 1)
    if too_many or not written:
        yield f"`nodes` must be a list of 1 to {MOST_STEPS} steps."
    if too_large and too_many:
        return

    listed = [read_node(step) for step in written]
    nodes = by_id(listed)
    entry = as_text(graph.get("entry"))
    yield from _shape_faults(written, weigh_configs=size > CONFIG_BYTES)
    if entry not in nodes:
        yield _entry_fault(graph.get("entry"))
    yield from islice(group_faults(graph.get("groups"), nodes), 1)
    for index, node in enumerate(listed):
        for fault in _step_faults(node, nodes):
            yield f"{_step_name(node.id, index)}: {fault}"
    # Bodies can overlap, so this alone takes more than linear time.
    if not (too_large or too_many):
        yield from _body_faults(nodes)
        yield from _tool_faults(nodes)
    yield from _reply_faults(nodes, entry)


def _run_limit_faults(limits: Value) -> Iterator[str]:
    if limits is not None and not isinstance(limits, dict):
        yield f"`run_limits` must be an object, not {kind_of(limits)}."
    for key, value in as_map(limits).items():
        if key not in RUN_LIMITS:
            yield f"`run_limits` takes only {' and '.join(RUN_LIMITS)}, not {quoted(key)}."
            continue
        least, most = RUN_LIMITS[key]
        if not (is_whole(value) and least <= value <= most):
            yield f"`run_limits.{key}` must be a whole number from {least} to {most}."


def _shape_faults(written: list[Value], *, weigh_configs: bool) -> Iterator[str]:
    seen: set[str] = set()
    for index, step in enumerate(written):
        step_id = as_text(as_map(step).get("id"))
        if not isinstance(step, dict):
            faults = [f"A step must be an object, not {kind_of(step)}."]
        elif not step_id:
            faults = ["`id` must be text, and not empty."]
        else:
            faults = ["An earlier step has the same `id`."] if step_id in seen else []
            faults += _type_faults(step.get("type"))
            faults += _config_faults(step.get("config"), weigh=weigh_configs)
            seen.add(step_id)
        for fault in faults:
            yield f"{_step_name(step_id, index)}: {fault}"


def _type_faults(step_type: Value) -> Iterator[str]:
    if as_text(step_type) not in STEP_TYPES:
        fault = "is required" if step_type is None else f"{quoted(step_type)} is unknown"
        yield f"`type` {fault}."


def _config_faults(config: Value, *, weigh: bool) -> Iterator[str]:
    if config is not None and not isinstance(config, dict):
        yield f"`config` must be an object, not {kind_of(config)}."
    elif weigh and (size := _bytes(config)) > CONFIG_BYTES:
        yield f"The size of `config` is {size:,} bytes, over the limit of {CONFIG_BYTES:,}."


def _entry_fault(entry: Value) -> str:
    if entry is None:
        return "`entry` is required: the id of the step to start at."
    return f"`entry` must be a step's id, and {quoted(entry)} is not."


def _step_faults(node: Node, nodes: Nodes) -> Iterator[str]:
    for target in node.targets:
        if as_text(target) not in nodes:
            yield f"It leads to {quoted(target)}, which is no step's id."
    if node.type in STEP_TYPES:
        yield from STEP_TYPES[node.type].check(node.config)


def _body_faults(nodes: Nodes) -> Iterator[str]:
    for each in nodes.values():
        if each.type != "each" or (first := as_text(each.branches.get("each"))) not in nodes:
            continue
        name = f"Step {quoted(each.id)}"
        body = reach(nodes, [first], _TARGETS, stop=each.id)
        for node in body.values():
            if node.type in REPLYING:
                yield f"{name}: Its body holds the {node.type} step {quoted(node.id)}."
        if (done := as_text(each.branches.get("done"))) in body:
            yield f"{name}: Its body runs on into {quoted(done)}, the step for when it is `done`."
        if body and not any(each.id in node.targets for node in body.values()):
            yield f"{name}: Its body must lead back to it."


def _tool_faults(nodes: Nodes) -> Iterator[str]:
    """Find the faults in the bodies of each Agent step's drawn tools (GRAPH-35, GRAPH-36)."""
    for agent in (node for node in nodes.values() if node.type == "agent"):
        for tool in islice(filter(None, drawn_tools(agent.config)), MOST_TOOLS):
            for fault in _faults_of_tool(agent, as_text(agent.branches.get(tool)), nodes):
                yield f"Step {quoted(agent.id)}: The tool {quoted(tool)} {fault}"


def _faults_of_tool(agent: Node, first: str, nodes: Nodes) -> Iterator[str]:
    if not first:
        yield "has no steps. Lead the branch of its name to its first step, or remove it."
    body = reach(nodes, [first], _TARGETS, stop=agent.id)
    for node in body.values():
        if node.type in (*REPLYING, "agent"):
            yield f"holds the {node.type} step {quoted(node.id)}."
    if (after := as_text(agent.next)) in body:
        yield f"runs on into {quoted(after)}, the step's `next`."
    if body and not any(agent.id in node.targets for node in body.values()):
        yield "must lead back to the step."


def _reply_faults(nodes: Nodes, entry: str) -> Iterator[str]:
    if not _has_output(nodes):
        yield "The graph needs a step of type `output` to give the reply."
    if entry in nodes and not _has_output(reach(nodes, [entry], _TARGETS)):
        yield f"No `output` step can be reached from the entry, {quoted(entry)}."


def _has_output(nodes: Nodes) -> bool:
    return any(node.type == "output" for node in nodes.values())


def _step_name(step_id: str, index: int) -> str:
    return f"Step {quoted(step_id)}" if step_id else f"`nodes[{index}]`"


def _bytes(value: Value) -> int:
    return utf8_length(json_text(value))
