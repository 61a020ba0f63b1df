"""Which of the five formats a document is meant to be (FMT-2)."""

from typing import Final

from hornbook_kernel.values import Value, as_map, truthy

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
