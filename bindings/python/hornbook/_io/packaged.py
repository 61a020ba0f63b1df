"""The data that is installed with Hornbook, and a walk through a folder of it."""

from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Final

_DATA: Final = files("hornbook") / "_data"

EXAMPLES: Final = _DATA / "examples"
SPEC: Final = _DATA / "spec"
SUITES: Final = _DATA / "conformance"

NamedFile = tuple[str, bytes]
"""A file's path and its content."""


def tree(folder: Traversable, prefix: str = "") -> Iterator[NamedFile]:
    """Give each file beneath a packaged folder, in order, with `prefix` before its path."""
    for member in sorted(folder.iterdir(), key=lambda member: member.name):
        if member.is_file():
            yield prefix + member.name, member.read_bytes()
        elif member.name != "__pycache__":
            yield from tree(member, f"{prefix}{member.name}/")
