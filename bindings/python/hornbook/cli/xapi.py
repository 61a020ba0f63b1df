"""`hornbook xapi`: learners' records as statements for a learning record store."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from hornbook.cli.printing import complain, say
from hornbook.cli.progress import progress_bar
from hornbook_kernel.errors import HornbookError, bad_request

if TYPE_CHECKING:
    from hornbook._evidence import EvidenceFile
    from hornbook_kernel.values import Map


def xapi(
    paths: Annotated[
        list[str], typer.Argument(help="Learners' records, and folders that hold them.")
    ],
    home_page: Annotated[
        str,
        typer.Option(
            metavar="URL",
            help="The system where learners' accounts are. Spell it the same way every time.",
        ),
    ],
    activity_base: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Where activities' IRIs start. By default the home page."),
    ] = None,
    include_text: Annotated[
        bool, typer.Option("--include-text", help="Include what learners and the tutor wrote.")
    ] = False,
    out: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Save the list here, whole or not at all."),
    ] = None,
) -> None:
    """Turn learners' records into xAPI 1.0.3 statements.

    Gives one JSON list, a statement on each line, and sends it nowhere.
    """
    from hornbook._xapi import class_statements
    from hornbook_kernel.evidence.xapi import Options

    options = Options(home_page, activity_base, include_text)
    pieces = _one_list(class_statements(_records(paths, out), options))
    if out is None:
        for piece in pieces:
            say(piece, end="")
    else:
        _save(out, map(str.encode, pieces))
        complain(f"Wrote {out}.")


def _records(paths: list[str], out: str | None) -> Iterator["EvidenceFile"]:
    """At least one. Runs and packages often share a folder with records, and are passed over."""
    from hornbook._evidence import evidence_files

    target = os.path.realpath(out) if out else None
    is_empty = True
    for file in evidence_files(paths, complain, _with_progress):
        if os.path.realpath(file.path) == target:
            raise bad_request(f"{out}: --out would replace this {file.kind}. Name another file.")
        if file.kind == "record":
            is_empty = False
            yield file
    if is_empty:
        raise bad_request(f"There is no learner's record in {', '.join(paths)}.")


def _with_progress(files: list[Path]) -> Iterator[Path]:
    with progress_bar("Exporting") as advance:
        for file in files:
            yield file
            advance(len(files))


def _one_list(batches: Iterable[list["Map"]]) -> Iterator[str]:
    """In whole lines, since a progress bar may be drawn between any two pieces."""
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    held = ""
    for batch in filter(None, batches):
        if held:
            yield held + ",\n"
        held = ("" if held else "[\n") + ",\n".join(map(encode, batch))
    yield held + "\n]\n" if held else "[]\n"


def _save(out: str, pieces: Iterable[bytes]) -> None:
    """As `write_atomically`, for content that is too large to hold."""
    target = Path(os.path.realpath(out))
    try:
        if Path(out).exists() and not Path(out).is_file():
            with Path(out).open("wb") as device:
                device.writelines(pieces)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".", dir=target.parent) as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as file:
                file.writelines(pieces)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise HornbookError("file_unwritable", f"{out}: {error.strerror}.", 400) from None
