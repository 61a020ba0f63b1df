"""`hornbook validate`: check documents against their formats."""

from typing import TYPE_CHECKING, Annotated, Final

import typer

from hornbook._cli.printing import complain, say, say_json
from hornbook_kernel.errors import HornbookError

if TYPE_CHECKING:
    from hornbook_kernel.formats.validation import Validation

_TAKEN_FOR_TEACHING: Final = (
    "  No other kind was recognised, so it was read as teaching settings. If it is something else, "
    "use --kind."
)


def validate(
    files: Annotated[list[str], typer.Argument(help="JSON documents.")],
    kind: Annotated[
        str | None,
        typer.Option(
            "--kind",
            metavar="KIND",
            help="Check each file as this kind: agent, agent-tests, component, course-package, "
            "graph, learning-events or teaching. By default the kind is recognised from the file.",
        ),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a JSON list with an entry for each file.")
    ] = False,
) -> None:
    """Check documents against their formats.

    Exits with 1 if any file is invalid or cannot be read. Warnings do not count.
    """
    from hornbook._api.documents import validate_data
    from hornbook._io.packages import open_package

    entries = []
    for file in files:
        try:
            document = open_package(file).document
        except HornbookError as error:
            complain(str(error))
            failure = {"code": error.code, "message": str(error)}
            entries.append({"file": file, "valid": False, "error": failure})
            continue
        validation = validate_data(document, kind)
        entries.append({"file": file} | validation.to_json())
        if not as_json:
            _show(file, validation)
            if kind is None and validation.kind == "teaching" and not validation.valid:
                complain(_TAKEN_FOR_TEACHING)
    if as_json:
        say_json(entries)
    if not all(entry["valid"] for entry in entries):
        raise typer.Exit(1)


def _show(file: str, validation: "Validation") -> None:
    if validation.valid:
        say(f"{file}: valid {validation.kind}")
    else:
        complain(f"{file}: not a valid {validation.kind}")
    for error in validation.errors:
        complain(f"  {error.path}: {error.message}")
    for warning in validation.warnings:
        complain(f"  warning: {warning.path}: {warning.message}")
