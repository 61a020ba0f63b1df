"""Rows from the makers' files, however a user's editor has saved them since."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from typing import IO, Any


def text_of(content: bytes) -> str:
    """From UTF-8 or UTF-16, with line feeds for line ends."""
    return _lines(content).read()


def json_lines(content: bytes | IO[bytes]) -> Iterator[Any]:
    for number, line in enumerate(_lines(content), 1):
        try:
            if not line.isspace():
                yield json.loads(line)
        except json.JSONDecodeError:
            raise ValueError(f"line {number:,} is not JSON") from None


def as_json_lines(rows: Iterable[object]) -> str:
    return "".join(json.dumps(row) + "\n" for row in rows)


def csv_rows(content: bytes) -> Iterator[dict[str, str]]:
    """By the header's names, also as Excel saves a table. A cell that a row lacks is empty."""
    from bs4 import UnicodeDammit

    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup
    lines = io.StringIO(text, newline=None)
    delimiter = max(",;\t", key=lines.readline().count)
    lines.seek(0)
    return csv.DictReader(lines, delimiter=delimiter, restval="", strict=True)


def _lines(content: bytes | IO[bytes]) -> IO[str]:
    file = io.BytesIO(content) if isinstance(content, bytes) else content
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    return io.TextIOWrapper(file, encoding)
