"""The reference of step types, written from their manifests."""

import json
from collections.abc import Iterator
from typing import Final

from hornbook_kernel.graph.names import type_outputs
from hornbook_kernel.step_protocol.manifest import Choice, Manifest, Number, Setting
from hornbook_kernel.steps import STEP_TYPES
from hornbook_kernel.values import MISSING, export
from tools.references.markdown import table_row

_OPENING: Final = """\
# Steps

A step is `{"id", "type", "config"}`, with `next` or `branches` to say what follows it. Its
settings go in `config`, where a key such as `params.temperature` is `temperature` inside `params`.
A *template* may hold placeholders such as `{{input}}`. Later steps read an output as
`{{ID.OUTPUT}}`. [The guide](../authors/tutorial.md) builds an agent from these, and
[the spec](../../spec/step-settings.md) has the exact rules.
"""
_FLOWS: Final = {
    "next": "It goes on to `next`.",
    "branches": "Its `branches` are {keys}.",
    "routes": "It has a branch for each route, and `fallback`.",
    "paths": "It has a branch for each path, and `join`.",
    "tools": "It goes on to `next`, and has a branch for each drawn tool.",
    "terminal": "It ends the turn.",
    "none": "",
}


def steps_page() -> str:
    manifests = [step.manifest for step in STEP_TYPES.values()]
    index = [f"| [`{m.type}`](#{m.type}) | {m.label} | {m.summary} |" for m in manifests]
    lines = [_OPENING, "| Type | Name | What it does |", "| --- | --- | --- |", *index]
    for manifest in manifests:
        lines += _section(manifest)
    return "\n".join(lines) + "\n"


def _section(manifest: Manifest) -> Iterator[str]:
    flow = _FLOWS[manifest.flow.kind].format(keys=_listed(manifest.flow.keys))
    yield f"\n## {manifest.type}\n\n{manifest.summary} {manifest.use} {flow}".rstrip()
    if settings := [setting for level in manifest.levels.values() for setting in level]:
        yield "\n| Setting | Takes | Default | Meaning |\n| --- | --- | --- | --- |"
        for each in settings:
            default = "" if each.default is MISSING else f"`{json.dumps(export(each.default))}`"
            yield table_row(f"`{each.key}`", _takes(each), default, each.tip)
    if manifest.outputs:
        yield "\n| Output | Kind | Meaning |\n| --- | --- | --- |"
        yield from (table_row(f"`{each.path}`", each.type, each.label) for each in manifest.outputs)
    offered = {output.path.partition(".")[0] for output in manifest.outputs}
    if others := tuple(sorted(type_outputs(manifest.type) - offered)):
        yield f"\nIts output may {'also ' if offered else ''}have {_listed(others)}."


def _takes(setting: Setting) -> str:
    if isinstance(setting, Choice):
        return _listed(setting.options)
    if isinstance(setting, Number):
        return f"{setting.least} " + ("or more" if setting.most is None else f"to {setting.most}")
    if setting.templated:
        return "a template"
    return "true or false" if setting.widget == "boolean" else setting.widget.replace("_", " ")


def _listed(names: tuple[str, ...]) -> str:
    return ", ".join(f"`{name}`" for name in names)
