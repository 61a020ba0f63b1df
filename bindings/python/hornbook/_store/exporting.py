"""The store's evidence as files: a folder for each activity, inside one for its course."""

import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import Connection

from hornbook._io.files import write_atomically
from hornbook._io.folders import staged_folder
from hornbook._store import concerns, evidence, unanswered
from hornbook_kernel.errors import bad_request


def export_evidence(
    db: Connection, out: str | os.PathLike[str], only: str | None
) -> dict[Path, tuple[int, int]]:
    """Each folder written, with its numbers of records and runs."""
    check_is_empty(out)
    for_adults: dict[str, Sequence[concerns.StoredConcern | unanswered.FailedTurn]] = {
        "concerns": concerns.read(db),
        "failed-turns": unanswered.read(db),
    }
    places = {each.activity for rows in for_adults.values() for each in rows}
    activities = sorted({*evidence.activities(db), *places}, key=lambda name: name or "")
    named = [name for name in activities if name and only in (name, name.partition("/")[0])]
    if only is not None and not named:
        known = ", ".join(filter(None, activities)) or "none"
        raise bad_request(f"Nothing is kept for `{only}`. There are records for: {known}.")
    items = (
        item for name in ([None] if only is None else named) for item in evidence.read(db, name)
    )
    with staged_folder(out) as draft:
        written = _write_all(items, draft)
        for folder in (draft, *draft.iterdir()):
            folder.chmod(0o700)
        for name, rows in for_adults.items():
            # Not `.json`, which `view` would take for a record.
            if own := [each for each in rows if only is None or each.activity in named]:
                lines = "".join(json.dumps(e.to_json(), ensure_ascii=False) + "\n" for e in own)
                write_atomically(draft / f"{name}.jsonl", lines.encode("utf-8", "backslashreplace"))
    return {Path(out, path.relative_to(draft)): counts for path, counts in written.items()}


def check_is_empty(out: str | os.PathLike[str]) -> None:
    """Old files would bring a forgotten learner back, or hand one learner's work to another."""
    if Path(out).is_file() or any(Path(out).glob("*")):
        raise bad_request(f"{out} is not an empty folder. Empty it, or name a new one.")


def _write_all(items: Iterable[evidence.Evidence], out: Path) -> dict[Path, tuple[int, int]]:
    folders: dict[str | None, _Folder] = {}
    for item in items:
        parts = (item.activity or "").split("/", 1)
        names = (quote(part or "_", safe="").replace(".", "%2E") for part in parts)
        folders.setdefault(item.activity, _Folder(Path(out, *names))).add(item)
    return {folder.path: folder.finish() for folder in folders.values()}


class _Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._runs = 0
        self._records = evidence.Records()

    def add(self, item: evidence.Evidence) -> None:
        if item.kind == "run":
            self._runs += 1
            self._write(f"run-{self._runs}", item.document)
        else:
            self._records.add(item)

    def finish(self) -> tuple[int, int]:
        records = self._records.all()
        for number, record in enumerate(records, 1):
            self._write(f"record-{number}", record)
        return len(records), self._runs

    def _write(self, name: str, document: object) -> None:
        text = json.dumps(document, ensure_ascii=False, indent=2) + "\n"
        write_atomically(self.path / f"{name}.json", text.encode("utf-8", "backslashreplace"))
