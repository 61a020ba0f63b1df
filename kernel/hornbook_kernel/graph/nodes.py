"""A graph's steps as the static checks read them, however malformed, and walks over them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Final, TypeAlias

from hornbook_kernel.step_protocol.step import Step
from hornbook_kernel.values import Value, as_list, as_map, as_text, cut, to_text, truthy

REPLYING: Final = ("output", "ask")
"""The step types that speak to the learner and end the run."""

_LONGEST_QUOTED: Final = 200


@dataclass(frozen=True, slots=True)
class Node(Step):
    """One entry of `nodes`. A field of the wrong kind reads as empty."""

    targets: list[Value]
    """Every step that it names as a place to go, whether or not a run could."""


Nodes: TypeAlias = Mapping[str, Node]


def read_node(written: Value) -> Node:
    fields = as_map(written)
    config, onward = as_map(fields.get("config")), fields.get("next")
    branches = as_map(fields.get("branches"))
    named = [*branches.values(), *as_list(fields.get("branches"))]
    if isinstance(cases := config.get("cases"), list):
        named += [as_map(case).get("to") for case in cases]
        named.append(config.get("default"))
    targets = [onward] if truthy(onward) else []
    targets += filter(as_text, named)
    return Node(
        as_text(fields.get("id")), as_text(fields.get("type")), config, onward, branches, targets
    )


def by_id(nodes: Iterable[Node]) -> Nodes:
    """Index steps by their ids. Where two share an id, the later is kept."""
    return {node.id: node for node in nodes if node.id}


def reach(
    nodes: Nodes,
    starts: Iterable[Value],
    onward: Callable[[Node], Iterable[Value]],
    stop: Value = None,
) -> Nodes:
    """The steps met from `starts` on, nearest first, never entering the step `stop`."""
    met: dict[str, Node] = {}
    waiting = list(starts)
    for target in waiting:
        if isinstance(target, str) and target in nodes and target not in met and target != stop:
            met[target] = nodes[target]
            waiting += onward(nodes[target])
    return met


def quoted(value: Value) -> str:
    """Quote an author's word for a message. It is cut, since many messages may repeat it."""
    return f"`{cut(to_text(value), _LONGEST_QUOTED)}`"
