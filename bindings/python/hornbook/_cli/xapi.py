"""`hornbook xapi`: learners' records as statements for a learning record store."""

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from hornbook._cli.class_files import read_files
from hornbook._cli.printing import complain, say

if TYPE_CHECKING:
    from hornbook_kernel.values import Map


def xapi(
    paths: Annotated[
        list[str], typer.Argument(help="Files of learners' records, or folders that hold them.")
    ],
    home_page: Annotated[
        str,
        typer.Option(
            metavar="URL",
            help="The address of the system that holds learners' accounts. Spell it the same "
            "way every time.",
        ),
    ],
    activity_base: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="The address that activities' IRIs start with. By default the home page.",
        ),
    ] = None,
    include_text: Annotated[
        bool, typer.Option("--include-text", help="Include what learners and the tutor wrote.")
    ] = False,
    out: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Save the statements in this file. If that fails, no partial file is left.",
        ),
    ] = None,
) -> None:
    """Turn learners' records into xAPI 1.0.3 statements.

    It prints one JSON list, with a statement on each line. Nothing is sent to a record store.
    """
    from hornbook._api.xapi import class_statements
    from hornbook._evidence import only_records
    from hornbook._io.files import write_atomically
    from hornbook_kernel.evidence.xapi import Options

    options = Options(home_page, activity_base, include_text)
    files = read_files(paths, out)
    pieces = _one_list(class_statements(only_records(files, paths), options))
    if out is None:
        for piece in pieces:
            say(piece, end="")
    else:
        write_atomically(out, map(str.encode, pieces))
        complain(f"Wrote {out}.")


def _one_list(batches: Iterable[list["Map"]]) -> Iterator[str]:
    """In whole lines, since a progress bar may be drawn between any two pieces."""
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    held = ""
    for batch in filter(None, batches):
        if held:
            yield held + ",\n"
        held = ("" if held else "[\n") + ",\n".join(map(encode, batch))
    yield held + "\n]\n" if held else "[]\n"
