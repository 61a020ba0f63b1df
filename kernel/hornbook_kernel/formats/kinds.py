"""Which format a document is (FMT-2), and which its author meant it to be (FMT-40)."""

from typing import Final

from hornbook_kernel.values import Value, as_map, as_text, truthy

AGENT_FORMAT: Final = "viable.agent"
PACKAGE_FORMAT: Final = "viable.course-package"


def recognise(document: Value) -> str:
    fields = as_map(document)
    if fields.get("format") == AGENT_FORMAT:
        return "agent"
    if fields.get("format") == PACKAGE_FORMAT:
        return "course-package"
    if isinstance(fields.get("events"), list):
        return "learning-events"
    named = isinstance(fields.get("slot"), str) and isinstance(fields.get("id"), str)
    return "component" if named and truthy(fields.get("runs")) else "teaching"


def intended_kind(document: Value) -> str:
    """Give the kind that the author meant (FMT-40).

    Unlike `recognise`, this knows a bare graph, and a file whose `format` is wrong.
    """
    fields = as_map(document)
    if (kind := recognise(document)) != "teaching":
        return kind
    if isinstance(fields.get("nodes"), list):
        return "graph"
    named = as_text(fields.get("format")).lower()
    if "graph" in fields:
        return "agent"
    if fields.keys() & {"agents", "course"} or "package" in named:
        return "course-package"
    return "agent" if named.rstrip("s").endswith("agent") else kind
