"""The Agent Skills: a folder with a `SKILL.md` each, and installing them (docs/hosts/mcp.md)."""

import os
from importlib.resources import files
from pathlib import Path

from hornbook._io.files import read_bytes
from hornbook._io.folders import write_folder
from hornbook_kernel.errors import HornbookError


def bundled() -> dict[str, bytes]:
    """Each skill's text, by its name."""
    found = ((entry.name, entry / "SKILL.md") for entry in files(__package__).iterdir())
    return dict(sorted((name, file.read_bytes()) for name, file in found if file.is_file()))


def install(folder: Path, *, force: bool) -> list[Path]:
    """The files that had to be written. Unless forced, one that differs stops all of them."""
    wanted = {folder / name / "SKILL.md": text for name, text in bundled().items()}
    due = {path: text for path, text in wanted.items() if not _holds(path, text)}
    if not force and (differing := [str(path) for path in due if os.path.lexists(path)]):
        message = (
            "Nothing was written. These files were edited, or come from another release. "
            "Move them away, or pass --force to replace them."
        )
        raise HornbookError("file_exists", message, 409, differing)
    if due:
        write_folder(folder, {str(path.relative_to(folder)): text for path, text in due.items()})
    return list(due)


def _holds(path: Path, text: bytes) -> bool:
    """Line ends aside, since version control may change those."""
    return os.path.lexists(path) and read_bytes(path).splitlines() == text.splitlines()
