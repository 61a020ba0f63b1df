"""Rows from the makers' files, however a user's editor has saved them since."""

import io
import json
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import IO, Any

from hornbook._io.tables import read_csv
from hornbook._io.text import decode_office_text, open_text


def text_of(content: bytes) -> str:
    """From UTF-8 or UTF-16, with line feeds for line ends."""
    return open_text(io.BytesIO(content)).read()


def json_lines(content: bytes | IO[bytes]) -> Iterator[Any]:
    file = io.BytesIO(content) if isinstance(content, bytes) else content
    for number, line in enumerate(open_text(file), 1):
        try:
            if not line.isspace():
                yield json.loads(line)
        except json.JSONDecodeError:
            raise ValueError(f"line {number:,} is not JSON") from None


def as_json_lines(rows: Iterable[object]) -> str:
    return "".join(json.dumps(row) + "\n" for row in rows)


def csv_rows(content: bytes) -> Iterator[dict[str, str]]:
    """By the header's names, also as Excel saves a table. A cell that a row lacks is empty."""
    table = read_csv(decode_office_text(content), sample_rows=1)
    rows = (row for row in table if any(map(str.strip, row)))
    names = next(rows, [])
    return (dict(zip_longest(names, row[: len(names)], fillvalue="")) for row in rows)
