"""Settings and branches of a step that no run reads (GRAPH-37)."""

from collections.abc import Iterator
from functools import cache
from typing import Final

from hornbook_kernel.graph.exits import branch_names
from hornbook_kernel.graph.nearest import nearest
from hornbook_kernel.graph.nodes import Node, quoted
from hornbook_kernel.graph.rendered import form_templates
from hornbook_kernel.step_protocol.prompts import PARAMETERS
from hornbook_kernel.steps import STEP_TYPES
from hornbook_kernel.values import Value, as_map, truthy

_MOST_NAMED: Final = 10
_PARAMETERS: Final = frozenset({*PARAMETERS, *PARAMETERS.values()})

_BESIDE_THE_MANIFEST: Final = {
    "input": ("model",),
    "llm": (
        *("outputs", "json", "output_schema", "response_format"),
        *("includeInputMedia", "includeHistoryMedia"),
    ),
    "agent": ("includeHistoryMedia", "tools.knowledge_base_refs"),
    "router": ("includeHistoryMedia",),
    "knowledge": ("min_score", "knowledge_base_refs"),
    "condition": ("cases", "default", "expr", "field", "op", "value", "right"),
    "vetting": ("items", "reviewer_reads"),
}
"""The settings that a type reads, and that an editor has no field of its own for."""

_OF_ONE_FORM: Final = {
    "image": ("images", "image", "mask"),
    "memory": ("query", "content", "source", "instructions"),
    "vetting": (
        *("guideline", "reference", "verification_prompt"),
        *("question", "answer_key", "key_concepts", "explanation"),
    ),
}


def unused_settings(node: Node) -> Iterator[str]:
    """Give one message that names the step's unused settings and branches, if it has any."""
    names = [*_unknown(node), *_of_other_forms(node)]
    taken = branch_names(node)
    names += [f"branches.{name}" for name, to in node.branches.items() if to and name not in taken]
    if names:
        listed = ", ".join(map(quoted, names[:_MOST_NAMED]))
        more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        questions = "".join(_question(node, name) for name in names[:_MOST_NAMED])
        yield f"This {node.type} step does not act on {listed}{more}.{questions}"


def _question(node: Node, name: str) -> str:
    """Suggest the nearest name that the step has and that its author has not used."""
    holder, dot, key = name.rpartition(".")
    if holder == "branches":
        free = branch_names(node).difference(node.branches)
    elif name in _settings_of(node.type):
        return ""
    else:
        used = as_map(node.config.get(holder)) if holder else node.config
        own = (each.rpartition(".") for each in _settings_of(node.type))
        free = {each for inside, _, each in own if inside == holder and each not in used}
    meant = nearest(key, free)
    return f" Is {quoted(name)} meant to be {quoted(holder + dot + meant)}?" if meant else ""


def _unknown(node: Node) -> Iterator[str]:
    known = _settings_of(node.type)
    for key, value in node.config.items():
        if key not in known and _is_given(value):
            yield key
        elif key in ("tools", "params"):
            inner = {f"{key}.{name}": given for name, given in as_map(value).items()}
            yield from (name for name in inner if name not in known and _is_given(inner[name]))


def _of_other_forms(node: Node) -> Iterator[str]:
    """List settings that only another form of the step reads.

    One is a `guideline` in a VETTING step whose mode is `full`.
    """
    unused = (key for key in _OF_ONE_FORM.get(node.type, ()) if truthy(node.config.get(key)))
    return (key for key in unused if key not in form_templates(node))


@cache
def _settings_of(step_type: str) -> frozenset[str]:
    levels = STEP_TYPES[step_type].manifest.levels.values()
    keys = {setting.key for level in levels for setting in level}
    keys.update(_BESIDE_THE_MANIFEST.get(step_type, ()))
    if "params.temperature" in keys:
        keys.update(_PARAMETERS, (f"params.{name}" for name in _PARAMETERS))
    return frozenset(keys | {key.partition(".")[0] for key in keys})


def _is_given(value: Value) -> bool:
    return value not in (None, "", [], {})
