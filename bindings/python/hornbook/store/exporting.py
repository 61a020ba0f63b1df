"""The store's evidence as files: a folder for each activity."""

import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sqlalchemy import Connection

from hornbook._files import write_atomically
from hornbook.store import evidence
from hornbook_kernel.errors import bad_request


def export_evidence(
    db: Connection, out: str | os.PathLike[str], only: str | None
) -> dict[Path, tuple[int, int]]:
    """Each folder written, with its numbers of records and runs."""
    # Old files would bring a forgotten learner back into a report.
    if Path(out).is_file() or any(Path(out).glob("*")):
        raise bad_request(f"{out} is not an empty folder. Empty it, or name a new one.")
    activities = evidence.activities(db)
    if only is not None and only not in activities:
        known = ", ".join(filter(None, activities)) or "none"
        raise bad_request(f"Nothing is kept for `{only}`. There is something for: {known}.")
    folders: dict[str | None, _Folder] = {}
    for item in evidence.read(db, only):
        name = quote(item.activity or "_", safe="").replace(".", "%2E")
        folders.setdefault(item.activity, _Folder(Path(out, name))).add(item)
    return {folder.path: folder.finish() for folder in folders.values()}


class _Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._runs = 0
        self._records: dict[str | None, dict[str, Any]] = {}

    def add(self, item: evidence.Evidence) -> None:
        if item.kind == "run":
            self._runs += 1
            self._write(f"run-{self._runs}", item.document)
        elif (record := self._records.setdefault(item.learner, item.document)) is not item.document:
            for key in ("events", "turns"):
                record[key] += item.document[key]

    def finish(self) -> tuple[int, int]:
        for number, record in enumerate(self._records.values(), 1):
            self._write(f"record-{number}", record)
        return len(self._records), self._runs

    def _write(self, name: str, document: object) -> None:
        text = json.dumps(document, ensure_ascii=False, indent=2) + "\n"
        write_atomically(self.path / f"{name}.json", text.encode("utf-8", "backslashreplace"))
