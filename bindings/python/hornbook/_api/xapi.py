"""xAPI statements of one learner, and of a class too large to hold in memory."""

import os
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, Final

from hornbook._evidence import EvidenceFile
from hornbook._io.collector import collector_paused
from hornbook._io.files import add_file_name
from hornbook._io.packages import Document, open_package
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.evidence.xapi import Options, statements
from hornbook_kernel.values import Map, adopt

_ADD_ID: Final = "INSERT OR IGNORE INTO ids VALUES (?)"


def to_statements(
    record: Document,
    *,
    home_page: str,
    activity_base: str | None = None,
    include_text: bool = False,
) -> list[dict[str, Any]]:
    """Turn one learner's record into xAPI 1.0.3 statements.

    `record` is JSON data or the path of its file. `home_page` is the address of the system that
    holds the learner's account, and is part of every statement's id. Activities' IRIs start with
    `activity_base`, which is by default the home page. What the learner and the tutor wrote is left
    out unless `include_text` is true. Raises `HornbookError` with the code `invalid_option` or
    `invalid_record`.
    """
    options = Options(home_page, activity_base, include_text)
    if not isinstance(record, str | os.PathLike):
        with collector_paused():
            return statements(adopt(record), options)
    content = open_package(record).document
    try:
        with collector_paused():
            return statements(content, options)
    except HornbookError as error:
        raise add_file_name(record, error) from None


def class_statements(records: Iterable[EvidenceFile], options: Options) -> Iterator[list[Map]]:
    """Each record's statements, less those that an earlier record gave.

    Records overlap, and a store refuses a batch that repeats an id. The ids are kept in a
    nameless temporary database, which moves to disk as it grows.
    """
    try:
        with closing(sqlite3.connect("")) as given:
            given.execute("CREATE TABLE ids (id PRIMARY KEY) WITHOUT ROWID")
            for made in _statements_by_record(records, options):
                yield [one for one in made if given.execute(_ADD_ID, [one["id"]]).rowcount]
    except sqlite3.Error as error:
        message = f"Cannot use a temporary file: {error}. Set TMPDIR to another folder."
        raise HornbookError("file_unwritable", message, 400) from None


def _statements_by_record(records: Iterable[EvidenceFile], options: Options) -> Iterator[list[Map]]:
    listed = Counter[Path]()
    for record in records:
        place = str(record.path)
        if record.listed:
            place += f"[{listed[record.path]}]"
            listed[record.path] += 1
        try:
            yield statements(record.data, options)
        except HornbookError as error:
            raise add_file_name(place, error) from None
