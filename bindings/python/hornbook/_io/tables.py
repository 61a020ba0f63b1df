"""Reading CSV as spreadsheets save it, whatever its separator."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Final

ROWS_IN_A_SHEET: Final = 2**20

# In order of preference: a name is more likely to hold a comma than a tab or a semicolon.
_SEPARATORS: Final = "\t;,|"
_DECLARED: Final = re.compile(r'\A"?sep=([\t;,|])"?\r?\n')


def read_csv(text: str, sample_rows: int, *, trim_cells: bool = False) -> Iterator[list[str]]:
    """Give each row's cells. Raises `csv.Error` for a quotation mark that is left open.

    The separator is the one that Excel's `sep=` line names. With no such line, it is the first
    that splits at least half as many of the first `sample_rows` rows as any other does.
    """

    declared = _DECLARED.match(text)
    lines = io.StringIO(text[declared.end() :] if declared else text, newline=None)

    def split(separator: str) -> Iterator[list[str]]:
        lines.seek(0)
        return csv.reader(lines, delimiter=separator, skipinitialspace=trim_cells, strict=True)

    if declared:
        return split(declared[1])
    rows_split = {}
    for separator in _SEPARATORS:
        with suppress(csv.Error):
            filled = filter(any, islice(split(separator), ROWS_IN_A_SHEET))
            rows_split[separator] = sum(len(row) > 1 for row in islice(filled, sample_rows))
    most = max(rows_split.values(), default=0)
    return split(next((each for each, count in rows_split.items() if 2 * count >= most), ","))
