"""Write schemas/steps.json from the step manifests. With --check, fail if it is stale."""

import argparse
import json
import re
import sys
from dataclasses import asdict
from pathlib import Path

from hornbook_kernel.step_protocol.manifest import Choice, Manifest, Number, Setting, Whole
from hornbook_kernel.steps import STEP_TYPES
from hornbook_kernel.values import MISSING

TARGET = Path(__file__).parents[1] / "schemas" / "steps.json"

Entry = dict[str, object]


def steps_json() -> str:
    steps = [step_entry(step.manifest) for step in STEP_TYPES.values()]
    document = {"object": "agent.step_manifests", "version": 1, "steps": steps}
    return json.dumps(document, indent=2) + "\n"


def step_entry(manifest: Manifest) -> Entry:
    return stated(
        type=manifest.type,
        version=1,
        label=manifest.label,
        category=manifest.category,
        calls_model=manifest.calls_model,
        summary=manifest.summary,
        use=manifest.use,
        guide=[],
        keywords=" ".join(dict.fromkeys([manifest.type, *manifest.label.lower().split()])),
        docs="spec/steps.md",
        cannot_run_alone=manifest.cannot_run_alone,
        flow=stated(kind=manifest.flow.kind, keys=manifest.flow.keys or None),
        sentence=[sentence_entry(piece) for piece in manifest.sentence],
        settings=[
            setting_entry(setting, level)
            for level, settings in manifest.levels.items()
            for setting in settings
        ],
        parts=[stated(**asdict(part)) for part in manifest.parts],
        outputs=[stated(**asdict(output)) for output in manifest.outputs],
        presets=[],
        defaults=manifest.starter,
    )


def sentence_entry(piece: str) -> Entry:
    named = re.search(r"\{(.+)\}", piece)
    return stated(text=piece, when={"set": named[1]} if named else None)


def setting_entry(setting: Setting, level: str) -> Entry:
    entry = stated(
        key=setting.key,
        label=setting.label,
        widget=setting.widget,
        level=level,
        tip=setting.tip,
        refs=setting.templated or None,
        when=setting.when,
        default=None if setting.default is MISSING else setting.default,
    )
    if setting.default_when:
        when, value = setting.default_when
        entry["defaults"] = [{"when": when, "value": value}]
    if isinstance(setting, Choice):
        entry["options"] = setting.options
    if isinstance(setting, Number):
        entry |= stated(min=setting.least, max=setting.most)
    if isinstance(setting, Whole):
        entry["integer"] = True
    return entry


def stated(**fields: object) -> Entry:
    """The format leaves a key out rather than writing null."""
    return {key: value for key, value in fields.items() if value is not None}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if stale")
    if not parser.parse_args().check:
        TARGET.write_text(steps_json(), encoding="utf-8")
    elif not TARGET.is_file() or TARGET.read_text(encoding="utf-8") != steps_json():
        sys.exit("schemas/steps.json is stale. Run: python tools/write_steps_json.py")


if __name__ == "__main__":
    main()
