"""The store's evidence as files: a folder for each activity, inside one for its course."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from urllib.parse import quote

from hornbook._io.files import explain_write_errors, write_atomically
from hornbook._io.folders import staged_folder
from hornbook._store import concerns, evidence, unanswered
from hornbook._store.database import Store
from hornbook._store.scanning import Scan, whole_documents
from hornbook_kernel.errors import bad_request


def export_evidence(
    store: Store, out: str | os.PathLike[str], only: str | None, advance: Callable[[int], None]
) -> dict[Path, tuple[int, int]]:
    """Give each folder written, with its numbers of records and runs.

    `advance` is called as each stored row is written out, with the number of rows.
    """
    check_is_empty(out)
    for_adults: dict[str, Sequence[concerns.StoredConcern | unanswered.FailedTurn]] = {
        "concerns": store.read_now(concerns.read),
        "failed-turns": store.read_now(unanswered.read),
    }
    places = {each.activity for rows in for_adults.values() for each in rows}
    places.update(store.read_now(evidence.activities))
    activities = sorted(places, key=lambda name: name or "")
    named = [name for name in activities if name and only in (name, name.partition("/")[0])]
    if only is not None and not named:
        known = ", ".join(filter(None, activities)) or "none"
        raise bad_request(f"Nothing is kept for `{only}`. There are records for: {known}.")
    scans = [Scan(store)] if only is None else [Scan(store, name) for name in named]
    total = sum(scan.count for scan in scans)
    with staged_folder(out) as draft:
        draft.chmod(0o700)
        written = _write_all(store, chain(*scans), draft, lambda: advance(total))
        for folder in draft.iterdir():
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


def _write_all(
    store: Store,
    rows: Iterable[tuple[int, evidence.Evidence]],
    out: Path,
    advance: Callable[[], None],
) -> dict[Path, tuple[int, int]]:
    folders: dict[str | None, _Folder] = {}
    for item in whole_documents(store, rows, advance):
        if (folder := folders.get(item.activity)) is None:
            folder = folders[item.activity] = _Folder(out, item.activity)
        folder.write(item.kind, item.document)
    return {each.path: (each.counts["record"], each.counts["run"]) for each in folders.values()}


class _Folder:
    def __init__(self, out: Path, activity: str | None) -> None:
        parts = (activity or "").split("/", 1)
        self.path = Path(out, *(quote(part or "_", safe="").replace(".", "%2E") for part in parts))
        self.counts = Counter[str]()
        with explain_write_errors(self.path):
            self.path.mkdir(parents=True, exist_ok=True)

    def write(self, kind: str, document: object) -> None:
        self.counts[kind] += 1
        file = self.path / f"{kind}-{self.counts[kind]}.json"
        text = json.dumps(document, ensure_ascii=False, indent=2) + "\n"
        # The whole folder is a draft until it is complete, so no file needs a draft of its own.
        with explain_write_errors(file):
            file.write_bytes(text.encode("utf-8", "backslashreplace"))
