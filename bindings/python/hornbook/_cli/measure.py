"""`hornbook measure`: learners' measures, as JSON or for a spreadsheet."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import hornbook
from hornbook._cli.class_files import read_files
from hornbook._cli.printing import say, say_json
from hornbook_kernel.errors import bad_request

if TYPE_CHECKING:
    from hornbook._evidence import EvidenceFile


def measure(
    paths: Annotated[
        list[str], typer.Argument(help="Files of learners' records, or folders that hold them.")
    ],
    as_csv: Annotated[
        bool,
        typer.Option(
            "--csv",
            help="Print a table with a row for each learner. "
            "Follow it with NAME.csv to save the table for a spreadsheet.",
        ),
    ] = False,
    component: Annotated[
        str | None,
        typer.Option(
            metavar="MANIFEST",
            help="Have the measure component in this manifest measure one record.",
        ),
    ] = None,
) -> None:
    """Measure learners' activity, mastery and writing, with no model.

    For one record it prints a JSON object. For several, or a folder, it prints a list with a row
    for each learner.
    """
    if component is not None:
        if as_csv or len(paths) > 1:
            raise bad_request("--component takes one record, and no --csv.")
        say_json(hornbook.measure(component, paths[0]))
    elif as_csv:
        _write_table(paths)
    else:
        _print_json(paths)


def _print_json(paths: list[str]) -> None:
    from hornbook._api.measures import learner_rows
    from hornbook_kernel.evidence import measures
    from hornbook_kernel.evidence.records import read_record
    from hornbook_kernel.values import export

    records = _records(paths)
    first = next(records)
    if len(paths) == 1 and first.path == Path(paths[0]) and not first.listed:
        say_json(export(measures.measure(read_record(first.data))))
        return
    before = "[\n"
    for row in learner_rows(chain([first], records)):
        say(before + json.dumps(row, ensure_ascii=False), end="")
        before = ",\n"
    say("\n]")


def _write_table(names: list[str]) -> None:
    from hornbook._api.measures import learner_rows
    from hornbook._io.files import write_atomically

    # The table's file is known by its ending, so that `--csv a.json b.json` destroys no record.
    tables = [name for name in names if name.lower().endswith(".csv")]
    paths = [name for name in names if name not in tables]
    if len(tables) > 1 or not paths:
        raise bad_request("Name the records, and at most one .csv file to save the table in.")
    table = _table(learner_rows(_records(paths)))
    if tables:
        # Without the byte order mark, Excel reads the file in the local code page.
        write_atomically(tables[0], table.encode("utf-8-sig", "backslashreplace"))
        say(f"Wrote {tables[0]}.")
    else:
        say(table, end="")


def _table(rows: Iterable[dict[str, Any]]) -> str:
    import csv
    import io

    from hornbook._pages.cells import escape_formula
    from hornbook_kernel.evidence.measures import METRICS

    about = ("user", "learner_group", "file")
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow([*about, *(metric.key for metric in METRICS)])
    for row in rows:
        writer.writerow(
            [*(escape_formula(row[key] or "") for key in about), *row["metrics"].values()]
        )
    return table.getvalue()


def _records(paths: list[str]) -> Iterator["EvidenceFile"]:
    from hornbook._evidence import only_records

    return only_records(read_files(paths), paths)
