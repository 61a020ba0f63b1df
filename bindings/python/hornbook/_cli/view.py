"""`hornbook view`: a class's records and runs as a page for its teacher."""

from typing import Annotated

import typer

import hornbook
from hornbook._cli import json_files, options
from hornbook._cli.printing import complain, say


def view(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE|FOLDER...",
            help="Learners' records, saved runs and a course package, as files or folders.",
        ),
    ],
    teaching: options.TeachingFile = None,
    folder: options.ResourcesDir = None,
    out: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Save the page in this file, in place of printing it."),
    ] = None,
) -> None:
    """Make the teacher's page: what happened in a class, as one HTML file.

    It shows the replies that were sent back, each learner's measures, the misconceptions
    heard and suggested changes. No model is asked.
    """
    from hornbook._api.suggestions import ClassDocuments, read_class
    from hornbook._io.files import write_atomically

    found = read_class(paths, json_files.read_teaching(teaching), complain, out)
    evidence: ClassDocuments = {
        "teaching": found.teaching,
        "records": found.records,
        "runs": found.runs,
        "known_misconceptions": hornbook.known_misconceptions(found.records, folder=folder),
    }
    suggestions = hornbook.suggest_changes(**evidence)
    page = hornbook.teacher_view(**evidence, title=found.title, suggestions=suggestions)
    if out is None:
        say(page, end="")
    else:
        write_atomically(out, page.encode())
        say(f"Saved the page as {out}.")
