"""Check that changed cases have raised the suites' version, as spec/suites.md requires.

The newest entry of conformance/CHANGELOG.md must name the version and the hashes of the cases as
they are. When it does not, this prints the entry to add.
"""

import hashlib
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Final, NamedTuple

from hornbook._conformance.cases import Case, content_hash, read_folder
from hornbook._conformance.levels import all_levels

_ENTRY: Final = re.compile(
    r"^## (\d+)\.(\d+)\.(\d+)\n\n- All cases: `(\S+)`\n- What the levels require: `(\S+)`", re.M
)


class Release(NamedTuple):
    version: tuple[int, int, int]
    all_cases: str
    required: str

    @property
    def name(self) -> str:
        return ".".join(map(str, self.version))


def version_faults(folder: Path) -> Iterator[str]:
    cases, edition = read_folder(folder)
    releases = [
        Release((int(major), int(minor), int(patch)), *hashes)
        for major, minor, patch, *hashes in _ENTRY.findall(
            (folder / "CHANGELOG.md").read_text("utf-8")
        )
    ]
    for newer, older in pairwise(releases):
        if newer.version < _next_version(older, newer.required):
            yield f"{newer.name} does not raise {older.name} as far as its changes require."
    newest = releases[0] if releases else Release((0, 0, 0), "", "")
    required = _required_hash(cases, folder)
    if (edition.hash, required) != (newest.all_cases, newest.required):
        wanted = Release(_next_version(newest, required), edition.hash, required)
        yield (
            f"The cases have changed since {newest.name}. Write {wanted.name} in VERSION, and "
            f"add this entry to CHANGELOG.md with what changed:\n\n## {wanted.name}\n\n"
            f"- All cases: `{wanted.all_cases}`\n- What the levels require: `{wanted.required}`"
        )
    elif edition.version != newest.name:
        yield f"VERSION says {edition.version}, but the changelog's newest is {newest.name}."


def _next_version(older: Release, required: str) -> tuple[int, int, int]:
    major, minor, _ = older.version
    return (major, minor + 1, 0) if required == older.required else (major + 1, 0, 0)


def _required_hash(cases: list[Case], folder: Path) -> str:
    """A hash of what each level asks and expects, whatever the cases are called."""
    unnamed = [(case, replace(case, id="", description="", rules=())) for case in cases]
    levels = [
        level.name + content_hash([bare for case, bare in unnamed if level.requires(case)], folder)
        for level in all_levels().values()
    ]
    return "sha256:" + hashlib.sha256("\n".join(levels).encode()).hexdigest()


if __name__ == "__main__":
    sys.exit("\n".join(version_faults(Path(__file__).resolve().parents[1] / "conformance")) or None)
