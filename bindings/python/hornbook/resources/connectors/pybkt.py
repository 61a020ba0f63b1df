"""pyBKT as a measure: it fits a class's parameters, and a component then traces a learner.

Nothing is downloaded. Only fitting needs pyBKT itself, which is the extra `bkt`.
"""

import json
import shlex
import sys
from pathlib import Path
from typing import Final

from hornbook._io.files import write_atomically
from hornbook.resources.bkt import PARAMETERS, TOOL
from hornbook.resources.connector import Choices, Connector, Copy, Source
from hornbook.resources.copies import dir_flag
from hornbook.resources.products import Lookup

_MAINTAINER: Final = "The Hornbook project"
_EVEN_CHANCE: Final = 0.5
_DOUBT: Final = "  Do not rely on this fit: a guess or a slip is as likely as not. Add answers."


def fetch(source: Source) -> None:
    """The manifest names this Python, so `use` writes it afresh."""


def use(copy: Copy, choices: Choices) -> Lookup:
    manifest, parameters = copy.folder / "manifest.json", copy.folder / PARAMETERS
    _save(manifest, _manifest(copy))
    lines = []
    if choices.records:
        from hornbook.resources.bkt.fitting import fit

        _save(parameters, fitted := fit(choices.records))
        for skill, own in fitted["skills"].items():
            lines.append(f"{skill}: {', '.join(f'{name} {own[name]:.3g}' for name in own)}")
            if max(own["guesses"], own["slips"]) >= _EVEN_CHANCE:
                lines.append(_DOUBT)
    if not parameters.exists():
        command = f"hornbook resources use pybkt --records FOLDER{dir_flag(copy)}"
        lines.append(f"First fit it to a class: {command}")
    lines.append(
        f"To measure a learner: hornbook measure RECORD --component {shlex.quote(str(manifest))}"
    )
    return Lookup({"manifest": str(manifest), "fitted": parameters.exists()}, lines)


def _save(path: Path, data: object) -> None:
    write_atomically(path, json.dumps(data, indent=2).encode() + b"\n")


def _manifest(copy: Copy) -> dict[str, object]:
    server = {"command": sys.executable, "args": ["-m", "hornbook.resources.bkt.server"]}
    return {
        "id": "cahlr/pybkt-mastery",
        "version": "0.1.0",
        "label": "Mastery by Bayesian Knowledge Tracing",
        "summary": "The chance that a learner knows each skill, with parameters that pyBKT fitted.",
        "slot": "measure",
        "runs": {"kind": "mcp", "entry": TOOL, "server": server},
        "harness": ">=0.1.0",
        "receives": ["learning_events"],
        "sends_to": [],
        "uses_models": False,
        "risk": "medium",
        "evidence": {
            "original": "pyBKT's makers evaluated its fitting. See the citation.",
            "integration": "Not tried with learners.",
            "unknown": "Whether a fit to one class, or to few answers, holds for other learners.",
        },
        "authors": [_MAINTAINER],
        "maintainer": {"name": _MAINTAINER},
        "cite": copy.cite,
        "license": {"code": "MIT"},
    }


CONNECTOR: Final = Connector(id="pybkt", fetch=fetch, use=use, choices=["records"])
