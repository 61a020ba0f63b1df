"""A graph as the demo and the panel draw it."""

from hornbook_kernel.graph.exits import onward
from hornbook_kernel.graph.nodes import by_id, reach, read_node
from hornbook_kernel.steps import STEP_TYPES
from hornbook_kernel.values import Value, as_list, as_map


def outline(graph: Value) -> list[Value]:
    """The steps that a run can reach, the entry first, each with those that can come next."""
    fields = as_map(graph)
    nodes = by_id(map(read_node, as_list(fields.get("nodes"))))
    reached = reach(nodes, [fields.get("entry")], onward)
    return [
        {
            "id": node.id,
            "type": node.type,
            "label": STEP_TYPES[node.type].manifest.label if node.type in STEP_TYPES else node.type,
            "to": [*reach(nodes, onward(node), lambda _: ())],
        }
        for node in reached.values()
    ]
