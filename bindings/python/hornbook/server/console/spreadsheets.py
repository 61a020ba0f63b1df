"""The cells of a table, as a spreadsheet saves it or as it is pasted from one."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Final

from bs4 import UnicodeDammit

from hornbook.server.console.forms import Upload
from hornbook_kernel.classroom.course import clean_entry
from hornbook_kernel.errors import HornbookError, bad_request, limit_exceeded
from hornbook_kernel.limits import MIB

Table = list[list[str]]

ENCODINGS: Final = {
    "cp1252": "Western European and the Americas",
    "mac-roman": "Western European, an older Excel for Mac",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}
"""What Excel's plain CSV is written in. Nothing in such a file says which."""

_MOST_ROWS: Final = 2000
_ROWS_IN_A_SHEET: Final = 2**20
_MOST_COLUMNS: Final = 40
_MOST_INFLATED: Final = 20 * MIB
_SEPARATORS: Final = "\t;,|"
_DECLARED: Final = re.compile(r'\A"?sep=([\t;,|])"?\r?\n')
_SAVE_AS: Final = "Save it as an Excel workbook (.xlsx) or as CSV, or paste its cells."


def table_of_file(upload: Upload, encoding: str) -> Table:
    if upload.content.startswith(b"PK"):
        return _workbook(upload)
    if (text := text_of(upload.content, encoding)) is None:
        raise bad_request(f"{upload.name} is not a table that can be read. {_SAVE_AS}")
    return table_of_text(text)


def text_of(content: bytes, encoding: str = "cp1252") -> str | None:
    """Unicode is known by its bytes, and anything else is in `encoding`. None if it is no text."""
    text = UnicodeDammit(content, user_encodings=["utf-8", encoding]).unicode_markup
    return None if text is None or "\0" in text or text.startswith("%PDF-") else text


def table_of_text(text: str) -> Table:
    """Of the separators that split many rows, the one least likely inside a name is taken."""
    separators = _SEPARATORS
    if declared := _DECLARED.match(text):
        separators, text = declared[1], text[declared.end() :]
    tables = []
    for separator in separators:
        lines = io.StringIO(text, newline="")
        with suppress(csv.Error):
            rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
            tables.append(_bounded(rows))
    if not tables:
        raise bad_request("The list cannot be read. Look for a quotation mark that is left open.")
    split = [sum(len(row) > 1 for row in table) for table in tables]
    return _cleaned(next(t for t, n in zip(tables, split, strict=True) if 2 * n >= max(split)))


def _workbook(upload: Upload) -> Table:
    """The sheet that was showing when it was saved."""
    from openpyxl import load_workbook

    try:
        content = io.BytesIO(upload.content)
        if sum(entry.file_size for entry in zipfile.ZipFile(content).infolist()) > _MOST_INFLATED:
            raise limit_exceeded(f"{upload.name} is too large. Save the class list by itself.")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(content, read_only=True, data_only=True)
            sheet = book.active
            assert sheet is not None
            # Some programs write a size that is too small.
            sheet.reset_dimensions()
            rows = _bounded(sheet.iter_rows(max_col=_MOST_COLUMNS, values_only=True))
    except HornbookError:
        raise
    except Exception:  # A damaged workbook can fail anywhere in the zip, the XML or its meaning.
        raise bad_request(f"{upload.name} is not a workbook that can be read. {_SAVE_AS}") from None
    return _cleaned(rows)


def _bounded(rows: Iterable[Sequence[object]]) -> list[Sequence[object]]:
    filled = filter(any, islice(rows, _ROWS_IN_A_SHEET))
    kept = [row[:_MOST_COLUMNS] for row in islice(filled, _MOST_ROWS + 1)]
    if len(kept) > _MOST_ROWS:
        raise limit_exceeded(f"The table has over {_MOST_ROWS:,} rows. Give one class at a time.")
    return kept


def _cleaned(rows: Iterable[Sequence[object]]) -> Table:
    """All rows of one length, with no empty column, and no row that is only a rule or a fence."""
    cells = ([_cell(value) for value in row] for row in rows)
    table = [row for row in cells if any(map(str.isalnum, "".join(row)))]
    used = sorted({place for row in table for place, cell in enumerate(row) if cell})
    return [[row[at] if at < len(row) else "" for at in used] for row in table]


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else clean_entry(str(value))
