"""A step of a graph, and the outcome of running it."""

from dataclasses import dataclass

from hornbook_kernel.values import Map, Value, as_map, as_text


@dataclass(frozen=True, slots=True)
class Step:
    """One node of a graph that has passed its checks."""

    id: str
    type: str
    config: Map
    next: Value
    branches: Map

    @classmethod
    def from_node(cls, node: Map) -> "Step":
        return cls(
            as_text(node["id"]),
            as_text(node["type"]),
            as_map(node.get("config")),
            node.get("next"),
            as_map(node.get("branches")),
        )

    def setting(self, key: str, default: Value = None) -> Value:
        """A setting as written, or the default when it is absent or null."""
        value = self.config.get(key)
        return default if value is None else value

    def branch(self, *names: str) -> Value:
        """Where the first of these branches that is wired leads, else `next`."""
        for name in names:
            if (target := self.branches.get(name)) is not None:
                return target
        return self.next


@dataclass(frozen=True, slots=True)
class Reply:
    """What is known about the learner's reply. The step that ends the run gives it."""

    review: str
    source_style: str = "none"
    withheld: bool = False
    """Whether it holds a draft that failed or missed its review."""
    is_computed: bool = False
    """Whether it has any text but its author's own words."""


@dataclass(slots=True)
class Outcome:
    output: Value
    next: Value = None
    """The id of the step to go to. Null ends the walk."""
    reply: Reply | None = None
    """Set by a step that ends the run."""
    survived: str | None = None
    """The message of a failure that the step went on past. Its record says `failed`."""
