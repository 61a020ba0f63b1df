"""The cells of a table, as a spreadsheet saves it or as it is pasted from one."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Final

from hornbook._io.tables import ROWS_IN_A_SHEET, read_csv
from hornbook._io.text import decode_office_text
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
_MOST_COLUMNS: Final = 40
_MOST_INFLATED: Final = 20 * MIB
_SAVE_AS: Final = "Save it as an Excel workbook (.xlsx) or as CSV, or paste its cells."


def table_of_file(upload: Upload, encoding: str) -> Table:
    if upload.content.startswith(b"PK"):
        return _workbook(upload)
    if (text := text_of(upload.content, encoding)) is None:
        raise bad_request(f"{upload.name} is not a table that can be read. {_SAVE_AS}")
    return table_of_text(text)


def text_of(content: bytes, encoding: str = "cp1252") -> str | None:
    """Unicode is known by its bytes, and anything else is in `encoding`. None if it is no text."""
    text = decode_office_text(content, encoding)
    return None if "\0" in text or text.startswith("%PDF-") else text


def table_of_text(text: str) -> Table:
    try:
        return _cleaned(_bounded(read_csv(text, _MOST_ROWS + 1, trim_cells=True)))
    except csv.Error:
        message = "The list cannot be read. Look for a quotation mark that is left open."
        raise bad_request(message) from None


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
    filled = filter(any, islice(rows, ROWS_IN_A_SHEET))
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
