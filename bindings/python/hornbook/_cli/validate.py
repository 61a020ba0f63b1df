"""`hornbook validate`: check documents against their formats."""

from typing import Annotated

import typer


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
    from hornbook._cli.validating import validate_files

    if not validate_files(files, kind, as_json):
        raise typer.Exit(1)
