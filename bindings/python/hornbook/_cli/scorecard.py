"""`hornbook scorecard`: what must always hold, and how well the rules read labelled sets."""

from collections.abc import Iterator
from importlib.resources import as_file
from pathlib import Path
from typing import Annotated

import typer

from hornbook._cli import json_files, options
from hornbook._cli.printing import complain, say, say_json
from hornbook_kernel.errors import bad_request
from hornbook_kernel.values import Fields, Map, as_list, as_map, as_maps


def scorecard(
    sets: Annotated[
        str | None,
        typer.Option(
            metavar="FOLDER", help="Use the labelled sets in this folder, in place of Hornbook's."
        ),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="A scorecard saved earlier with --json. The command fails if a measure has fallen "
            "since.",
        ),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Test Hornbook's safety guarantees and measure its rules, with no network or model.

    Exits with 1 if a guarantee fails.
    """
    from hornbook._io.packaged import SPEC
    from hornbook._pages.scorecard import fallen
    from hornbook_kernel.scorecard import read_sets, score

    before = (json_files.read_object(against) if against else None) or {}
    if against and "guarantees" not in before:
        raise bad_request(
            f"{against} is not a scorecard. Save one with `hornbook scorecard --json`."
        )
    with as_file(SPEC / "scorecard") as own:
        files = _read_folder(own if sets is None else Path(sets))
    card = score(read_sets(Fields(files, "sets")))
    if as_json:
        say_json(card)
    else:
        say("\n".join(_markdown(card)))
    faults = [
        f"The guarantee {each['id']} failed: {example}"
        for each in as_maps(card["guarantees"])
        for example in as_list(each["examples"])
    ]
    if faults := faults + fallen(before, card):
        complain("\n".join(faults))
        raise typer.Exit(1)


def _read_folder(folder: Path) -> Map:
    from hornbook_kernel.scorecard import SET_FILES

    found = {name: folder / file for name, file in SET_FILES.items() if (folder / file).is_file()}
    if not found:
        raise bad_request(
            f"{folder} is not a folder that holds any of {', '.join(SET_FILES.values())}."
        )
    for name in (name for name in SET_FILES if name not in found):
        complain(
            f"{folder} has no {SET_FILES[name]}, so the measures that need that file are left out."
        )
    return {name: json_files.read_object(str(path)) for name, path in found.items()}


def _markdown(card: Map) -> Iterator[str]:
    from hornbook._pages.scorecard import tables
    from hornbook_kernel.scorecard import SET_FILES

    for table in tables(card):
        yield f"## {table.title}\n"
        for row in (table.columns, ["---"] * len(table.columns), *table.rows):
            yield f"| {' | '.join(row)} |"
        yield ""
    yield "## Sets\n"
    for name, author in as_map(card["authors"]).items():
        yield f"- {SET_FILES[name]}: {author or 'It does not say who wrote it.'}"
