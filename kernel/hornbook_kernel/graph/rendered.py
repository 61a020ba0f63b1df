"""The expressions that a run works out in a step's settings (GRAPH-25)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.expressions import paths_read, placeholders, syntax_fault
from hornbook_kernel.graph.nodes import Node
from hornbook_kernel.steps.vetting import templates_of
from hornbook_kernel.values import Value, as_list, as_map, as_text, to_text, trim, truthy

TEMPLATES: Final = {
    "agent": ("system", "input"),
    "ask": ("text",),
    "component": ("inputs",),
    "each": ("items", "collect"),
    "guardrail": ("text",),
    "http": ("url", "method", "headers", "body"),
    "image": ("prompt", "operation", "source", "label", "description", "fallback_prompt"),
    "knowledge": ("query",),
    "llm": ("system", "user", "images"),
    "output": ("text", "attachments", "data"),
    "router": ("instructions", "input"),
    "speech": ("text",),
    "state": ("assignments",),
    "subagent": ("slug", "input"),
    "transcribe": ("audio", "prompt"),
    "transform": ("output",),
    "vetting": ("input",),
}
"""The settings that each type always renders."""

FORM_TEMPLATES: Final = {
    ("image", "list"): ("items", "n"),
    ("image", "edit"): ("images", "image", "mask"),
    ("memory", "recall"): ("query",),
    ("memory", "save"): ("content",),
    ("memory", "extract"): ("source", "instructions"),
}
"""The settings that a type renders in one of its forms only."""


@dataclass(frozen=True, slots=True)
class Expression:
    """A placeholder or a bare expression. One with a `fault` reads no `paths`."""

    setting: str
    paths: tuple[str, ...] = ()
    fault: str | None = None


def expressions(node: Node) -> Iterator[Expression]:
    for key in TEMPLATES.get(node.type, ()) + form_templates(node):
        yield from in_template(key, node.config.get(key))
    for key, source in _bare(node):
        if isinstance(source, str):
            yield _parsed(key, source)


def in_template(setting: str, template: Value) -> Iterator[Expression]:
    """The placeholders in a text, or in every text inside a list or a map."""
    if isinstance(template, str):
        try:
            yield from [_parsed(setting, source) for source in placeholders(template)]
        except HornbookError as error:
            yield Expression(setting, fault=error.message)
    for member in as_list(template) or as_map(template).values():
        yield from in_template(setting, member)


def form_templates(node: Node) -> tuple[str, ...]:
    """The settings that the step renders in the form that it has."""
    if node.type == "vetting":
        return tuple(templates_of(node))
    return FORM_TEMPLATES.get((node.type, _form(node)), ())


def _form(node: Node) -> str:
    has_items = node.setting("items") is not None
    match node.type, node.setting("mode"):
        case "image", _ if has_items:
            return "list"
        case "image", _:
            return "generate" if node.setting("operation", "generate") == "generate" else "edit"
        case _, mode:
            return as_text(mode) or "recall"


def _bare(node: Node) -> list[tuple[str, Value]]:
    if node.type == "loop" and not trim(to_text(node.setting("count"))):
        return [("while", node.setting("while"))]
    if node.type != "condition":
        return []
    if isinstance(cases := node.setting("cases"), list):
        return [("cases", as_map(case).get("when")) for case in cases]
    key = "field" if truthy(node.setting("field")) else "expr"
    return [(key, node.setting(key))]


def _parsed(setting: str, source: str) -> Expression:
    if fault := syntax_fault(source):
        return Expression(setting, fault=fault)
    return Expression(setting, paths_read(source))
