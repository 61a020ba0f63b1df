"""The measures of one learner, and of a class too large to hold in memory."""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from hornbook._evidence import EvidenceFile
from hornbook._io.files import add_file_name
from hornbook._io.packages import Document, open_package
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.evidence.measures import key_rows_by_name, measure
from hornbook_kernel.evidence.records import Learner, merged, read_record
from hornbook_kernel.values import Map, export


def measure_learner(record: Document) -> dict[str, Any]:
    """Compute the measures of activity, mastery and writing from one learner's record.

    `record` is JSON data or the path of its file. The result has `metrics`, `skills` (by name) and
    `writing` (by `<panel>/<field>`). Raises `HornbookError` with the code `invalid_record` if the
    record is malformed.
    """
    content = open_package(record).document
    try:
        learner = read_record(dict(content) if isinstance(content, Mapping) else content)
    except HornbookError as error:
        raise (
            add_file_name(record, error) if isinstance(record, str | os.PathLike) else error
        ) from None
    measures: dict[str, Any] = export(key_rows_by_name(measure(learner)))
    return measures


def learner_rows(records: Iterable[EvidenceFile]) -> Iterator[dict[str, Any]]:
    """A row for each learner, in order of first appearance. Every record is read before the first.

    The last file may hold more of the first learner, so records wait in a nameless temporary
    file, and only one learner's are in memory at a time.
    """
    places: dict[str | int, list[int]] = {}
    files: dict[str | int, Path] = {}
    with _temporary_file() as waiting:
        for record in records:
            learner_key = read_record(record.data).user or waiting.tell()
            places.setdefault(learner_key, []).append(waiting.tell())
            files.setdefault(learner_key, record.path)
            waiting.write(json.dumps(record.data).encode() + b"\n")

        def read_at(place: int) -> Learner:
            waiting.seek(place)
            return read_record(json.loads(waiting.readline()))

        for learner_key, own in places.items():
            [learner] = merged(map(read_at, own))
            who: Map = {
                "user": learner.user,
                "learner_group": learner.group,
                "file": str(files[learner_key]),
            }
            yield export(who | measure(learner))


@contextmanager
def _temporary_file() -> Iterator[IO[bytes]]:
    try:
        with tempfile.TemporaryFile() as file:
            yield file
    except OSError as error:
        message = f"Cannot use a temporary file: {error.strerror}. Set TMPDIR to another folder."
        raise HornbookError("file_unwritable", message, 400) from None
