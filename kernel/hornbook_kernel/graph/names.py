"""Templates that read a step, or an output, that does not exist (GRAPH-38)."""

from collections.abc import Iterator, Set
from functools import cache
from typing import Final

from hornbook_kernel.graph.nearest import nearest
from hornbook_kernel.graph.nodes import Node, Nodes, quoted
from hornbook_kernel.graph.rendered import Expression
from hornbook_kernel.steps import STEP_TYPES
from hornbook_kernel.steps.agent.drawn import drawn_tools
from hornbook_kernel.steps.llm_outputs import named_outputs
from hornbook_kernel.trace_records import ACT_FIELDS
from hornbook_kernel.values import as_list, as_map, to_text

_ALWAYS_THERE: Final = frozenset({"vars", "input", "input_content", "history", "context"})
_MOST_NAMED: Final = 5
_OF_A_CALL: Final = ("model", "usage", "cost")

_BESIDE_THE_MANIFEST: Final = {
    "input": ("content",),
    "output": ("text", "attachments", "citations", "data"),
    "ask": ("text", "attachments", "answer_content", "awaiting_input", "citations"),
    "llm": (*_OF_A_CALL, "json", "provider", "finishReason"),
    "agent": (*_OF_A_CALL, "context", "tool_results_cleared"),
    "router": _OF_A_CALL,
    "image": ("model", "cost", "attempt_details", "error", "fallback", "prompt"),
    "speech": ("model", "cost", "format", "skipped", "truncated", "unread", "voice", "voices"),
    "transcribe": ("model", "cost", "skipped"),
    "knowledge": ("query",),
    "memory": (*_OF_A_CALL, "mode", "reason"),
    "condition": (
        *("result", "matched", "label", "case_number"),
        *("expr", "field", "left", "op", "right"),
    ),
    "loop": ("continue", "count", "var", "while"),
    "parallel": ("completed", "paths"),
    "vetting": (*_OF_A_CALL, *ACT_FIELDS, "answer_reached", "verification_model"),
    "subagent": ("agent", "steps", "usage", "cost"),
}
"""The outputs that a type gives, and that an editor does not offer."""


def given_names(nodes: Nodes) -> frozenset[str]:
    """The names, other than steps' ids, that a template somewhere in this graph could read."""
    names = {*_ALWAYS_THERE, "conversation"}
    for node in nodes.values():
        if node.type == "each":
            item = to_text(node.setting("as", "item"))
            names.update((item, f"{item}_number"))
        elif node.type == "agent" and drawn_tools(node.config):
            names.add("tool")
    return frozenset(names)


def output_names(node: Node) -> Set[str] | None:
    """The fields of the step's output. None if only a run can tell."""
    if node.type == "transform":
        template = node.setting("output", {})
        return template.keys() if isinstance(template, dict) else None
    if node.type == "state":
        return {to_text(as_map(each).get("name")) for each in as_list(node.setting("assignments"))}
    return None if node.type == "component" else type_outputs(node.type)


@cache
def type_outputs(step_type: str) -> frozenset[str]:
    offered = (output.path.partition(".")[0] for output in STEP_TYPES[step_type].manifest.outputs)
    return frozenset((*offered, *_BESIDE_THE_MANIFEST.get(step_type, ())))


def unknown_names(
    node: Node, sources: list[Expression], nodes: Nodes, given: frozenset[str]
) -> Iterator[str]:
    """Give one message about the first few missing names that the step reads, if it reads any."""
    if node.type == "image":
        given |= {"item", "item_number", "prompt"}
    read = dict.fromkeys((source.setting, path) for source in sources for path in source.paths)
    slips: list[str] = []
    for setting, path in read:
        if len(slips) < _MOST_NAMED and (slip := _slip(path, nodes, given)):
            slips.append(f"`{setting}` reads {quoted(path)}, which will be empty: {slip}")
    if slips:
        yield " ".join(slips)


def _slip(path: str, nodes: Nodes, given: frozenset[str]) -> str | None:
    owner, field, *_ = *path.split("."), ""
    if owner not in nodes:
        if owner in given:
            return None
        meant = nearest(owner, {*nodes, *given})
        return "there is no such step." + _question(meant and meant + path.removeprefix(owner))
    step = nodes[owner]
    outputs = output_names(step)
    if not field or owner in _ALWAYS_THERE or outputs is None or field in outputs:
        return None
    if owner in given or (step.type in ("llm", "agent") and field == "text"):
        return None  # The first may be a For each's item, and the second is GRAPH-28's.
    if step.type == "llm" and any(field == output.name for output in named_outputs(step)):
        meant = f"json.{field}"
    else:
        meant = nearest(field, outputs)
    return f"that {step.type} step has no such output." + _question(meant and f"{owner}.{meant}")


def _question(meant: str | None) -> str:
    return f" Is it {quoted(meant)}?" if meant else ""
