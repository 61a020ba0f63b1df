"""A folder of writes that are waiting for the store, so that they outlast the process.

Each write is one file. The processes that share a store and a disk share the folder, and any of
them may store any file.
"""

import hashlib
import json
import os
import secrets
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

from hornbook._io.files import explain_write_errors, write_atomically

_FORMAT: Final = {"format": "hornbook.waiting-write", "version": 1}
# It is not `.json`, which `view` would take for a record.
_SUFFIX: Final = ".write"


@dataclass(frozen=True)
class Write:
    """A change to the store, as JSON data."""

    kind: str
    """It names the function that makes the change."""
    data: Mapping[str, Any]
    learner: str | None = None
    """Forgetting this learner removes the write."""
    is_concern: bool = False


def new_name(write: Write) -> str:
    """Names sort by age, and say whose a write is without giving their id."""
    parts = (f"{time.time_ns():020}", secrets.token_hex(4), _digest(write.learner), write.kind)
    return ".".join(parts) + _SUFFIX


def kind_of(name: str) -> str:
    return name.removesuffix(_SUFFIX).rpartition(".")[2]


class Spool:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, name: str, write: Write) -> None:
        """The file is on the disk when this returns. Raises `file_unwritable`."""
        with explain_write_errors(self.folder):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
        write_atomically(self.folder / name, json.dumps(_FORMAT | vars(write)).encode())

    def names(self) -> list[str]:
        try:
            return [name for name in os.listdir(self.folder) if name.endswith(_SUFFIX)]  # noqa: PTH208
        except OSError:
            return []

    def read(self, name: str) -> Write | None:
        """None if another process has stored it. Raises `ValueError` if it is not understood."""
        try:
            content = json.loads((self.folder / name).read_bytes())
        except FileNotFoundError:
            return None
        if {key: content.pop(key, None) for key in _FORMAT} != _FORMAT:
            raise ValueError("Another release of Hornbook wrote it.")
        return Write(**content)

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError):
            (self.folder / name).unlink()

    def forget(self, learner: str) -> None:
        for name in self.names():
            if f".{_digest(learner)}." in name:
                self.remove(name)


def _digest(learner: str | None) -> str:
    return hashlib.sha256(json.dumps(learner).encode()).hexdigest()[:24]
