"""Following a reply that failed VETTING, to see whether a learner can get it (GRAPH-31 to 33).

A value is followed by its first two names, as in `vet.content`. `vet` alone stands for a read
of the whole output, and `vet.*` for an output of which any field may hold the value.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.graph.exits import exits, inside, onward
from hornbook_kernel.graph.nodes import REPLYING, Node, Nodes, reach
from hornbook_kernel.graph.rendered import Expression, expressions, in_template
from hornbook_kernel.values import Value, as_list, as_map, to_text

_REPLY_FIELDS: Final = ("content", "attempt_details")
_OUTCOME_FIELDS: Final = ("passed", "outcome", "stop_reason")


@dataclass(frozen=True, slots=True)
class _Flow:
    """What one expression reads, and the names that its value goes into."""

    reads: frozenset[str]
    fills: tuple[str, ...]


class FailedReplies:
    """The steps of a valid graph, and how values pass between them."""

    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes
        self._flows = {node.id: list(_flows(node)) for node in nodes.values()}
        self._insides = {node.id: inside(node, nodes) for node in nodes.values()}

    def delivered_by(self, vetting: Node) -> Node | None:
        """The nearest step that can give the learner this step's failed reply."""
        copies = [node for node in self._nodes.values() if node.type in ("transform", "state")]
        outcome = _spread(_names(vetting.id, *_OUTCOME_FIELDS), self._flows_of(copies))
        after = self._unguarded_after(vetting, outcome)

        fields = {name for name in outcome if "." in name}

        def careless(nodes: Iterable[Node]) -> list[_Flow]:
            return [flow for flow in self._flows_of(nodes) if flow.reads.isdisjoint(fields)]

        reply = _spread(
            [*_names(vetting.id, *_REPLY_FIELDS), *_drafts(vetting)],
            careless(node for node in after if node.type != "vetting"),
        )
        for node in after:
            if node.type in REPLYING and any(flow.reads & reply for flow in careless([node])):
                return node
        return None

    def _unguarded_after(self, vetting: Node, outcome: set[str]) -> list[Node]:
        def unless_guard(node: Node) -> list[Value]:
            tests = self._flows[node.id] if node.type == "condition" else []
            return [] if any(test.reads & outcome for test in tests) else onward(node)

        # However a nested walk ends, the walk around it goes on.
        starts = [vetting.branch("unverified")]
        for node in self._nodes.values():
            if vetting.id in self._insides[node.id]:
                starts += exits(node).values()
        return list(reach(self._nodes, starts, unless_guard, stop=vetting.id).values())

    def _flows_of(self, nodes: Iterable[Node]) -> list[_Flow]:
        return [flow for node in nodes for flow in self._flows[node.id]]


def _flows(node: Node) -> Iterator[_Flow]:
    if node.type == "transform" and isinstance(fields := node.setting("output"), dict):
        for key, template in fields.items():
            yield from _into(_names(node.id, key), in_template("output", template))
    elif node.type == "state":
        for assignment in map(as_map, as_list(node.setting("assignments"))):
            name = to_text(assignment.get("name"))
            names = _names(node.id, name) + _names("vars", name)
            yield from _into(names, in_template("assignments", assignment.get("value")))
    else:
        yield from _into(_names(node.id, "*"), expressions(node))


def _into(names: tuple[str, ...], sources: Iterable[Expression]) -> Iterator[_Flow]:
    for source in sources:
        yield _Flow(frozenset(name for path in source.paths for name in _read_by(path)), names)


def _read_by(path: str) -> tuple[str, ...]:
    owner, *fields = path.split(".")
    return (f"{owner}.{fields[0]}", f"{owner}.*") if fields else (owner,)


def _names(owner: str, *fields: str) -> tuple[str, ...]:
    return (owner, *(f"{owner}.{field}" for field in fields))


def _drafts(vetting: Node) -> Iterator[str]:
    """A draft that another step wrote is the first reply to fail."""
    for source in in_template("draft", vetting.setting("draft")):
        for path in source.paths:
            owner, _, field = path.partition(".")
            if field == "content":
                yield from _names(owner, field)


def _spread(names: Iterable[str], flows: Iterable[_Flow]) -> set[str]:
    """The names, and every name that a value can pass into from them."""
    filled_from: dict[str, list[str]] = {}
    for flow in flows:
        for name in flow.reads:
            filled_from.setdefault(name, []).extend(flow.fills)
    found = list(names)
    for name in found:
        found += filled_from.pop(name, ())
    return set(found)
