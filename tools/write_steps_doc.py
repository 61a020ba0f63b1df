"""Write docs/reference/steps.md from the steps' manifests."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from hornbook_kernel.graph.names import type_outputs
from hornbook_kernel.step_protocol.manifest import Choice, Manifest, Number, Setting
from hornbook_kernel.steps import STEP_TYPES
from hornbook_kernel.values import MISSING, export

TARGET = Path(__file__).parents[1] / "docs/reference/steps.md"

_OPENING: Final = """\
<!-- Written by tools/write_steps_doc.py. Change a step's manifest, and run that. -->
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


def steps_doc() -> str:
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
            yield _row(f"`{each.key}`", _takes(each), default, each.tip)
    if manifest.outputs:
        yield "\n| Output | Kind | Meaning |\n| --- | --- | --- |"
        yield from (_row(f"`{each.path}`", each.type, each.label) for each in manifest.outputs)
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


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if stale")
    if not parser.parse_args().check:
        TARGET.write_text(steps_doc(), encoding="utf-8")
    elif not TARGET.is_file() or TARGET.read_text(encoding="utf-8") != steps_doc():
        sys.exit("docs/reference/steps.md is stale. Run: python tools/write_steps_doc.py")


if __name__ == "__main__":
    main()
