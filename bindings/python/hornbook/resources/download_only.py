"""A connector for a resource that can be downloaded, and of which nothing is made."""

import io
import json
import zipfile
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath
from typing import Final

from hornbook.resources.connector import Connector, Source
from hornbook.resources.tables import csv_rows, json_lines

_IS_OF_ITS_KIND: Final[dict[str, Callable[[bytes], bool]]] = {
    ".csv": lambda content: len(next(csv_rows(content), {})) > 1,
    ".json": lambda content: isinstance(json.loads(content), list | dict),
    ".jsonl": lambda content: sum(1 for _ in json_lines(content)) > 0,
    ".pdf": lambda content: content.startswith(b"%PDF-"),
    ".xlsx": lambda content: zipfile.is_zipfile(io.BytesIO(content)),
    ".zip": lambda content: zipfile.is_zipfile(io.BytesIO(content)),
}
"""No other code reads these, so nothing else would keep a filter's notice from being saved."""


def download_only(resource: str, files: Mapping[str, str], sha256: str | None = None) -> Connector:
    """`files` has each address under the name that it is saved as."""

    def fetch(source: Source) -> None:
        for name, url in files.items():
            content, kind = source.read(url, sha256=sha256), PurePosixPath(name).suffix
            if not _IS_OF_ITS_KIND[kind](content):
                raise ValueError(f"it is empty, or is no {kind} file")
            source.save(name, content)

    return Connector(id=resource, fetch=fetch)
