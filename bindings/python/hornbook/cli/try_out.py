"""`hornbook try`: the demo, as a folder for any static web server."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from hornbook.cli.printing import say
from hornbook_kernel.errors import bad_request


def try_out(
    packages: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PACKAGE]...", help="Course packages or agents. By default the six examples."
        ),
    ] = None,
    export: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Write the demo here. Required.")
    ] = None,
    base: Annotated[
        str | None,
        typer.Option(metavar="/PATH", help="Where the folder will be served. By default anywhere."),
    ] = None,
    pyodide: Annotated[
        str | None,
        typer.Option(
            metavar="FOLDER",
            help="npm's pyodide package, to copy in. By default the one in ./node_modules, "
            "or the one that `make wasm` installed.",
        ),
    ] = None,
    publish_answers: Annotated[
        bool,
        typer.Option(
            "--publish-answers",
            help="Accept that visitors can read the packages' keys, instructions and knowledge.",
        ),
    ] = False,
) -> None:
    """Export the demo: a static site that runs tutors in the visitor's browser.

    It starts faster if PYODIDE_PYTHON, or PATH, has a Python of Pyodide's version with
    pyodide-build installed.
    """
    if not export:
        raise bad_request(
            "`hornbook try` starts no server; it only exports. Give it `--export FOLDER`, "
            "and serve that folder with any web server."
        )
    from hornbook.demo.lessons import read_lessons
    from hornbook.demo.site import find_pyodide, write_site

    lessons = read_lessons(packages or [], publish_answers=publish_answers)
    python = os.environ.get("PYODIDE_PYTHON")
    runtime = Path(pyodide) if pyodide else find_pyodide()
    note = write_site(Path(export), lessons, base, runtime, python)
    say(f"Wrote the demo in {export}. {note}")
    if base is None:
        say(f"To see it: python3 -m http.server --bind 127.0.0.1 --directory {shlex.quote(export)}")
