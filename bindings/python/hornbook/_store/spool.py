"""A folder of writes that are waiting for the store, so that they outlast the process.

Each write is one file. The processes that share a store and a disk share the folder, and any of
them may store any file. A file's name says enough to remove it, so even one that is half written,
or that another release wrote, is reached by `forget` and by `--keep-days`.
"""

import hashlib
import json
import os
import re
import secrets
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Final

from hornbook._io.files import explain_write_errors

_FORMAT: Final = {"format": "hornbook.waiting-write", "version": 1}
# It is not `.json`, which `view` would take for a record.
_SUFFIX: Final = ".write"
_DRAFT_SUFFIX: Final = ".part"
_NAME: Final = re.compile(r"(?P<ns>[0-9]{20})\.\w+\.(?P<subject>\w+)\.(?P<is_concern>[01])\.")
_NS_IN_MS: Final = 1_000_000


@dataclass(frozen=True)
class Write:
    """A change to the store, as JSON data."""

    kind: str
    """It names the function that makes the change."""
    data: Mapping[str, Any]
    subject: str | None = None
    """Its learner, or else its conversation or browser. Forgetting them removes the write."""
    is_concern: bool = False
    made_ns: int = field(default_factory=time.time_ns)

    @property
    def at(self) -> int:
        return self.made_ns // _NS_IN_MS


def new_name(write: Write) -> str:
    """Names sort by age, and say whose a write is without giving their id."""
    whose = f"{_digest(write.subject)}.{write.is_concern:d}"
    return f"{write.made_ns:020}.{secrets.token_hex(4)}.{whose}.{write.kind}{_SUFFIX}"


def kind_of(name: str) -> str:
    return name.removesuffix(_SUFFIX).rpartition(".")[2]


class Spool:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, name: str, write: Write) -> None:
        """The file is on the disk when this returns. Raises `file_unwritable`."""
        draft = self.folder / (name + _DRAFT_SUFFIX)
        with explain_write_errors(self.folder):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            try:
                with open(draft, "xb", opener=partial(os.open, mode=0o600)) as file:
                    file.write(json.dumps(_FORMAT | vars(write)).encode())
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(self.folder / name)
            finally:
                draft.unlink(missing_ok=True)
            _sync_folder(self.folder)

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
        (self.folder / name).unlink(missing_ok=True)

    def forget(self, subjects: Iterable[str]) -> int:
        """Give the number of files removed. Raises `file_unwritable`."""
        digests = set(map(_digest, subjects))
        return self._remove_all(lambda name: name["subject"] in digests)

    def remove_older(self, since: int) -> None:
        """A concern stays, since no adult has seen it yet. Raises `file_unwritable`."""

        def is_old(name: re.Match[str]) -> bool:
            is_kept = name["is_concern"] == "1" and name.string.endswith(_SUFFIX)
            return int(name["ns"]) < since * _NS_IN_MS and not is_kept

        self._remove_all(is_old)

    def _remove_all(self, is_chosen: Callable[[re.Match[str]], bool]) -> int:
        with explain_write_errors(self.folder):
            files = self.folder.iterdir() if self.folder.is_dir() else ()
            chosen = [f.name for f in files if (name := _NAME.match(f.name)) and is_chosen(name)]
            for each in chosen:
                self.remove(each)
        return len(chosen)


def _sync_folder(folder: Path) -> None:
    """Until the folder is synced, a power cut can take a new file's name."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _digest(subject: str | None) -> str:
    return hashlib.sha256(json.dumps(subject).encode()).hexdigest()[:24]
