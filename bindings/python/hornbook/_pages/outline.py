"""A graph, laid out for whatever draws it: the demo, the panel or `hornbook graph`."""

from typing import Final

from hornbook._pages.layout import HEIGHT, WIDTH, Layout, Spacing
from hornbook_kernel.graph.exits import branch_names, exits, onward
from hornbook_kernel.graph.faults import MOST_STEPS
from hornbook_kernel.graph.nodes import Node, by_id, reach, read_node
from hornbook_kernel.steps import STEP_TYPES
from hornbook_kernel.values import Map, Value, as_list, as_map

_COMPACT: Final = Spacing(lane=4, across=12, down=22)
_LONGEST_NAME: Final = 15


def outline(graph: Value, spacing: Spacing = _COMPACT) -> Map:
    """The steps that a run can reach, the entry first, and the edges between them."""
    fields = as_map(graph)
    nodes = by_id(map(read_node, as_list(fields.get("nodes"))[:MOST_STEPS]))
    reached = reach(nodes, [fields.get("entry")], onward)
    targets = {node.id: [*reach(nodes, onward(node), lambda _: ())] for node in reached.values()}
    layout = Layout(targets, spacing)
    steps: list[Value] = [
        {
            "id": node.id,
            "name": _shortened(node.id),
            "type": node.type,
            "label": STEP_TYPES[node.type].manifest.label if node.type in STEP_TYPES else node.type,
            "to": [*targets[node.id]],
            "x": layout.places[node.id].x,
            "y": layout.places[node.id].y,
        }
        for node in reached.values()
    ]
    edges: list[Value] = [
        {"from": start, "to": end, "names": _names(nodes[start], end), **line._asdict()}
        for (start, end), line in layout.lines.items()
    ]
    size: Map = {"width": layout.width, "height": layout.height, "box": [WIDTH, HEIGHT]}
    return size | {"steps": steps, "edges": edges}


def _names(node: Node, target: str) -> list[Value]:
    """The branches by which the step leads there."""
    ways = {name: node.branches.get(name) for name in sorted(branch_names(node))} | exits(node)
    return [
        name.removesuffix(".to") for name, to in ways.items() if to == target and name != "next"
    ]


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
