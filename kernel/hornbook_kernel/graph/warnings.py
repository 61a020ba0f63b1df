"""Warnings: what is valid in a graph but will hurt when it runs."""

from collections.abc import Iterator
from dataclasses import dataclass

from hornbook_kernel.graph.exits import exits, inside, onward
from hornbook_kernel.graph.failed_reply import FailedReplies
from hornbook_kernel.graph.names import given_names, unknown_names
from hornbook_kernel.graph.nodes import REPLYING, Node, Nodes, by_id, quoted, reach, read_node
from hornbook_kernel.graph.rendered import Expression, expressions
from hornbook_kernel.graph.unused import unused_settings
from hornbook_kernel.values import Value, as_list, as_map, as_text


@dataclass(frozen=True, slots=True)
class GraphWarning:
    """`code` is stable and meant for programs. `message` names the step and what to do."""

    code: str
    step: str
    message: str


def graph_warnings(graph: Value) -> list[GraphWarning]:
    """The warnings of a valid graph, for the steps that can run, in the order of `nodes`."""
    fields = as_map(graph)
    written = by_id(map(read_node, as_list(fields.get("nodes"))))
    entry = [fields.get("entry")]
    nodes = reach(written, entry, onward)
    outermost = reach(nodes, entry, lambda node: exits(node).values())
    paths = {node.id: inside(node, nodes) for node in nodes.values() if node.type == "parallel"}
    replies, given = FailedReplies(nodes), given_names(nodes)

    warnings = []
    for node in written.values():
        if node.id not in nodes:
            continue
        sources = list(expressions(node))
        found = {
            "broken_expression": _broken_expression(sources),
            "no_text_output": _no_text_output(sources, written),
            "empty_target": _empty_target(node, nodes),
            "dead_end": _dead_end(node) if node.id in outermost else (),
            "reply_on_path": _reply_on_path(node, paths),
            "unchecked_reply": _unchecked_reply(node, replies),
            "reason_reaches_model": _reason_reaches_model(node, sources, written),
            "unused_setting": unused_settings(node),
            "unknown_name": unknown_names(node, sources, written, given),
        }
        for code, messages in found.items():
            if message := next(iter(messages), None):
                warnings.append(GraphWarning(code, node.id, f"Step {quoted(node.id)}: {message}"))
    return warnings


def no_reviewer_warnings(graph: Value) -> list[str]:
    """Warn if a model's text reaches the learner and no step reviews it (SAFE-21).

    This is said when a document is validated, and not on each run.
    """
    fields = as_map(graph)
    written = by_id(map(read_node, as_list(fields.get("nodes"))))
    reply = FailedReplies(reach(written, [fields.get("entry")], onward)).delivered_unreviewed()
    if reply is None:
        return []
    return [
        f"Step {quoted(reply.id)}: This agent has no reviewer, so the learner gets whatever its "
        "model writes. Add a VETTING step, or run it with --review-all."
    ]


def _broken_expression(sources: list[Expression]) -> Iterator[str]:
    for source in sources:
        if source.fault:
            yield f"`{source.setting}` will fail the run. {source.fault}"


def _no_text_output(sources: list[Expression], nodes: Nodes) -> Iterator[str]:
    for source in sources:
        for owner, _, field in (path.partition(".") for path in source.paths):
            is_chat = owner in nodes and nodes[owner].type in ("llm", "agent")
            if is_chat and field == "text" and f"{owner}.content" not in source.paths:
                yield (
                    f"`{source.setting}` reads `{owner}.text`, which an {nodes[owner].type} step "
                    f"does not have. Use `{owner}.content`."
                )


def _reason_reaches_model(node: Node, sources: list[Expression], nodes: Nodes) -> Iterator[str]:
    if node.type not in ("llm", "agent", "vetting"):
        return
    for source in sources:
        for owner, _, field in (path.partition(".") for path in source.paths):
            is_review = owner in nodes and nodes[owner].type == "vetting"
            if is_review and field.partition(".")[0] in ("", "verification", "attempt_details"):
                yield (
                    f"`{source.setting}` gives a model the reviewer's reasons from {quoted(owner)} "
                    "as they were written, and they may quote the answer key."
                )


def _empty_target(node: Node, nodes: Nodes) -> Iterator[str]:
    ends = exits(node).items()
    if names := [name for name, to in ends if to is not None and as_text(to) not in nodes]:
        yield f"The run will fail at {_either(names)}, whose target is empty. Name a step."


def _dead_end(node: Node) -> Iterator[str]:
    if names := [name for name, to in exits(node).items() if to is None]:
        yield f"No step follows {_either(names)}, so the learner would get an empty reply."


def _reply_on_path(node: Node, paths: dict[str, Nodes]) -> Iterator[str]:
    for parallel, steps in paths.items():
        if node.type in REPLYING and node.id in steps:
            yield f"It will fail the run on a path of {quoted(parallel)}. Move it after the join."


def _unchecked_reply(node: Node, replies: FailedReplies) -> Iterator[str]:
    if node.type == "vetting" and (reply := replies.delivered_by(node)):
        yield (
            f"A reply that fails review can reach {quoted(reply.id)}, and the learner then gets "
            "the fallback line. "
            "Lead the `unverified` branch to a reply of your own."
        )


def _either(names: list[str]) -> str:
    return " or ".join(f"`{name}`" for name in names)
