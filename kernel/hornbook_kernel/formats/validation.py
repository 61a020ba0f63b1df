"""Validating a document: its schema, then its graphs and refs, with warnings beside them."""

from dataclasses import asdict, dataclass
from typing import Any, Final

from hornbook_kernel.errors import bad_request
from hornbook_kernel.formats.agents import with_knowledge_bases
from hornbook_kernel.formats.kinds import AGENT_FORMAT, PACKAGE_FORMAT, intended_kind, recognise
from hornbook_kernel.formats.places import Place, places
from hornbook_kernel.formats.refs import ref_faults
from hornbook_kernel.formats.times import time_warnings
from hornbook_kernel.formats.unused import unused_settings
from hornbook_kernel.graph import graph_faults, graph_warnings
from hornbook_kernel.graph.warnings import no_reviewer_warnings
from hornbook_kernel.schema_check import KINDS, Fault, check_schema, is_plain, quoted
from hornbook_kernel.teaching import teaching_warnings
from hornbook_kernel.values import adopt

_PACKAGED_BASE_PREFIX: Final = "kb_"
_FORMATS: Final = {"agent": AGENT_FORMAT, "course-package": PACKAGE_FORMAT}


@dataclass(frozen=True, slots=True)
class Validation:
    """What a document was checked as, and what was found. Warnings never make it invalid."""

    kind: str
    errors: tuple[Fault, ...]
    warnings: tuple[Fault, ...]

    @property
    def valid(self) -> bool:
        return not self.errors

    def to_json(self) -> dict[str, Any]:
        """`kind`, `valid`, and `errors` and `warnings` as lists of `{path, message}`."""
        return {
            "kind": self.kind,
            "valid": self.valid,
            "errors": [asdict(fault) for fault in self.errors],
            "warnings": [asdict(fault) for fault in self.warnings],
        }


def validate(document: object, kind: str | None = None, *, as_intended: bool = False) -> Validation:
    """Check JSON data as `kind`, or as the kind it appears to be. The data is left unchanged.

    `as_intended` goes by what its author meant (FMT-40), as suits a tool for authors.
    Raises `bad_request` for an unknown kind or for data that is not JSON, and `limit_exceeded`
    for data nested too deep.
    """
    if kind is not None and kind not in (known := (*KINDS, "graph")):
        raise bad_request(f"There is no kind {quoted(kind)}. Use one of {', '.join(known)}.")
    value, plain = (document, True) if is_plain(document) else (adopt(document), False)
    if kind is None:
        kind = intended_kind(value) if as_intended else recognise(value)
        if kind in _FORMATS and kind != recognise(value):
            message = f'Set `format` to "{_FORMATS[kind]}", which is what this file looks like.'
            return Validation(kind, (Fault("$.format", message),), ())
    root = ("$", value)

    errors = [] if kind == "graph" else check_schema(kind, value, known_plain=plain)
    warnings = [*time_warnings(kind, root), *_teaching_warnings(kind, root)]
    if not errors:
        warnings += unused_settings(kind, root)
        for path, graph in _graphs(kind, root):
            if faults := graph_faults(graph):
                errors.append(Fault(path, " ".join(["The graph cannot run.", *faults])))
            else:
                warnings += [Fault(path, warning.message) for warning in graph_warnings(graph)]
                warnings += [Fault(path, message) for message in no_reviewer_warnings(graph)]
        if kind == "course-package":
            errors += dict.fromkeys(ref_faults(root))
    return Validation(kind, tuple(errors), tuple(warnings))


def _graphs(kind: str, root: Place) -> list[Place]:
    """List the document's graphs, each with its path.

    They are copied with `adopt`, since the graph checks rely on its numbers and order of keys.
    """
    if kind == "graph":
        return [(root[0], adopt(root[1]))]
    if kind == "agent":
        return [(path, adopt(graph)) for path, graph in places(root, "graph")]
    if kind == "course-package":
        return [
            (path, with_knowledge_bases(adopt(graph), _PACKAGED_BASE_PREFIX))
            for path, graph in places(root, "agents[].graph")
        ]
    return []


def _teaching_warnings(kind: str, root: Place) -> list[Fault]:
    found = [root] if kind == "teaching" else []
    if kind == "course-package":
        found = places(root, "course.activities[].teaching")
    return [
        Fault(path + below, message)
        for path, settings in found
        for below, message in teaching_warnings(adopt(settings))
    ]
