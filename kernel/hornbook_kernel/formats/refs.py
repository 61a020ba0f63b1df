"""Whether each ref in a course package names a part (FMT-21 to FMT-23)."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.formats.places import Place, places
from hornbook_kernel.schema_check import Fault, quoted
from hornbook_kernel.values import as_map, as_text

_PARTS: Final = {
    "agent": "agents",
    "file": "files",
    "goal": "course.goals",
    "knowledge base": "knowledge_bases",
    "question set": "question_sets",
    "unit": "course.units",
}
_STEP_REFS: Final = ("config.knowledge_base_refs[]", "config.tools.knowledge_base_refs[]")
_ACTIVITY_REFS: Final = {"goals[]": "goal", "agent_ref": "agent", "unit_ref": "unit"}
_PANEL_REFS: Final = {
    "questions": ("set_ref", "question set"),
    "reading": ("file_ref", "file"),
}


def ref_faults(package: Place) -> Iterator[Fault]:
    """Find each ref that names no part. The package must have passed its schema."""
    known = {
        part: {as_text(ref) for _, ref in places(package, f"{route}[].ref")}
        for part, route in _PARTS.items()
    }
    for part, (path, ref) in _refs(package):
        if not isinstance(ref, str):
            yield Fault(path, f"The ref of a {part} must be text.")
        elif ref not in known[part]:
            yield Fault(path, f"No {part} in `{_PARTS[part]}` has the ref {quoted(ref)}.")


def _refs(package: Place) -> Iterator[tuple[str, Place]]:
    """List every ref in the package, each with the sort of part that it must name."""
    yield from _naming("file", package, "knowledge_bases[].file_refs[]")
    for path, graph in places(package, "agents[].graph"):
        for step in places((path, graph), "nodes[]"):
            for route in _STEP_REFS:
                yield from (("knowledge base", (path, ref)) for _, ref in places(step, route))
    yield from _naming("unit", package, "course.goals[].unit_ref")
    for activity in places(package, "course.activities[]"):
        for route, part in _ACTIVITY_REFS.items():
            yield from _naming(part, activity, route)
        for path, panel in places(activity, "workspace.panels[]"):
            if (panel_type := as_text(as_map(panel)["type"])) in _PANEL_REFS:
                route, part = _PANEL_REFS[panel_type]
                yield from _naming(part, (path, panel), route)


def _naming(part: str, start: Place, route: str) -> list[tuple[str, Place]]:
    return [(part, place) for place in places(start, route)]
