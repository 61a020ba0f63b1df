"""Following a reply that failed VETTING, to see whether a learner can get it (GRAPH-31 to 33).

A value is followed by its first two names, as in `vet.content`. `vet` alone stands for a read
of the whole output, and `vet.*` for an output of which any field may hold the value.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Final

from hornbook_kernel.graph.exits import exits, inside, onward
from hornbook_kernel.graph.nodes import REPLYING, Node, Nodes, reach
from hornbook_kernel.graph.rendered import Expression, expressions, in_template
from hornbook_kernel.values import Value, as_list, as_map, to_text

_REPLY_FIELDS: Final = ("content", "attempt_details")
_OUTCOME_FIELDS: Final = ("passed", "outcome", "stop_reason")


@dataclass(frozen=True, slots=True)
class _Flow:
    """What one expression of a step reads, and the names that its value goes into."""

    step: Node
    reads: frozenset[str]
    fills: tuple[str, ...]


class FailedReplies:
    """The steps of a valid graph, and how values pass between them."""

    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes

    @cached_property
    def _insides(self) -> dict[str, Nodes]:
        return {node.id: inside(node, self._nodes) for node in self._nodes.values()}

    @cached_property
    def _readers(self) -> dict[str, list[_Flow]]:
        readers: dict[str, list[_Flow]] = {}
        for node in self._nodes.values():
            for flow in _flows(node):
                for name in flow.reads:
                    readers.setdefault(name, []).append(flow)
        return readers

    def delivered_by(self, vetting: Node) -> Node | None:
        """The nearest step that can give the learner this step's failed reply."""
        outcome = self._spread(
            _names(vetting.id, *_OUTCOME_FIELDS),
            lambda flow: flow.step.type in ("transform", "state"),
        )
        testers = {flow.step.id for name in outcome for flow in self._readers.get(name, ())}
        after = self._following_failure(vetting, testers)
        outcome_fields = {name for name in outcome if "." in name}
        reply = self._spread(
            [*_names(vetting.id, *_REPLY_FIELDS), *_drafts(vetting)],
            lambda flow: (
                flow.step.id in after
                and flow.step.type != "vetting"
                and flow.reads.isdisjoint(outcome_fields)
            ),
        )
        repliers = (node for node in after.values() if node.type in REPLYING)
        return next((node for node in repliers if f"{node.id}.*" in reply), None)

    def delivered_unreviewed(self) -> Node | None:
        """A step that gives the learner a model's text, in a graph that reviews none (SAFE-21)."""
        nodes = self._nodes.values()
        if any(node.type == "vetting" for node in nodes):
            return None
        writers = (node for node in nodes if node.type in ("llm", "agent"))
        reply = self._spread((n for node in writers for n in _names(node.id, "*")), lambda _: True)
        return next((n for n in nodes if n.type in REPLYING and f"{n.id}.*" in reply), None)

    def _following_failure(self, vetting: Node, testers: set[str]) -> Nodes:
        def unless_guard(node: Node) -> list[Value]:
            return [] if node.type == "condition" and node.id in testers else onward(node)

        # However a nested walk ends, the walk around it goes on.
        starts = [vetting.branch("unverified")]
        for node in self._nodes.values():
            if vetting.id in self._insides[node.id]:
                starts += exits(node).values()
        return reach(self._nodes, starts, unless_guard, stop=vetting.id)

    def _spread(self, names: Iterable[str], passes: Callable[[_Flow], bool]) -> set[str]:
        """Find every name that a value can reach from these names, which are included."""
        found: set[str] = set()
        waiting = list(names)
        for name in waiting:
            if name not in found:
                found.add(name)
                for flow in filter(passes, self._readers.get(name, ())):
                    waiting += flow.fills
        return found


def _flows(node: Node) -> Iterator[_Flow]:
    if node.type == "transform" and isinstance(fields := node.setting("output"), dict):
        for key, template in fields.items():
            yield from _into(node, _names(node.id, key), in_template("output", template))
    elif node.type == "state":
        for assignment in map(as_map, as_list(node.setting("assignments"))):
            name = to_text(assignment.get("name"))
            names = _names(node.id, name) + _names("vars", name)
            yield from _into(node, names, in_template("assignments", assignment.get("value")))
    else:
        yield from _into(node, _names(node.id, "*"), expressions(node))


def _into(node: Node, names: tuple[str, ...], sources: Iterable[Expression]) -> Iterator[_Flow]:
    for source in sources:
        reads = frozenset(name for path in source.paths for name in _read_by(path))
        yield _Flow(node, reads, names)


def _read_by(path: str) -> tuple[str, ...]:
    owner, *fields = path.split(".")
    return (f"{owner}.{fields[0]}", f"{owner}.*") if fields else (owner,)


def _names(owner: str, *fields: str) -> tuple[str, ...]:
    return (owner, *(f"{owner}.{field}" for field in fields))


def _drafts(vetting: Node) -> Iterator[str]:
    """Name the drafts that other steps write for this step, since a draft can fail too."""
    for source in in_template("draft", vetting.setting("draft")):
        for path in source.paths:
            owner, _, field = path.partition(".")
            if field == "content":
                yield from _names(owner, field)
