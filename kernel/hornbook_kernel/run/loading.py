"""From a graph as written to one that can be walked."""

from collections.abc import Mapping
from typing import Final

from hornbook_kernel.expressions import lone_placeholder
from hornbook_kernel.graph import check_graph
from hornbook_kernel.step_protocol.state import Graph
from hornbook_kernel.step_protocol.step import Step
from hornbook_kernel.steps.llm_outputs import named_outputs
from hornbook_kernel.values import Value, as_list, as_map, as_text, truthy

_MOST_SPEECH_STEPS: Final = 3


def load_graph(written: Value) -> Graph:
    """Check a graph and index its steps. Raises `invalid_graph` with every fault."""
    check_graph(written)
    graph = as_map(written)
    nodes = (Step.from_node(as_map(node)) for node in as_list(graph["nodes"]))
    steps = {step.id: step for step in nodes}
    return Graph(
        steps=steps,
        entry=as_text(graph["entry"]),
        variables=as_map(graph.get("variables")),
        run_limits=as_map(graph.get("run_limits")),
        reply_steps=frozenset(step.id for step in steps.values() if _is_reply_step(step, steps)),
    )


def _is_reply_step(step: Step, steps: Mapping[str, Step]) -> bool:
    """Whether a Reply shows this step's text as it is, with nothing between that could stop it."""
    if not _writes_prose(step):
        return False
    after = steps.get(as_text(step.next))
    for _ in range(_MOST_SPEECH_STEPS):
        if after and after.type == "speech":
            after = steps.get(as_text(after.next))
    if not after or after.type != "output":
        return False
    return lone_placeholder(as_text(after.setting("text"))) == f"{step.id}.content"


def _writes_prose(step: Step) -> bool:
    if step.type != "llm":
        return step.type == "agent"
    formats = ("json", "output_schema", "response_format")
    return not named_outputs(step) and not any(truthy(step.setting(key)) for key in formats)
