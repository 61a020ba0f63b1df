"""`hornbook view`: a class's records and runs as a page for its teacher."""

from typing import Annotated

import typer

from hornbook._cli import options
from hornbook._cli.class_files import read_class, read_files
from hornbook._cli.printing import say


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
    from hornbook._api.suggestions import suggest_from
    from hornbook._io.files import write_atomically
    from hornbook._pages.class_summary import PageSummary
    from hornbook._pages.pages import render_in_pieces
    from hornbook._pages.teacher import summary_values

    summary = PageSummary()
    title, settings = read_class(read_files(paths, out), summary, teaching, folder)
    suggestions = suggest_from(summary, **settings)
    values = summary_values(summary, title=title, suggestions=suggestions, **settings)
    pieces = render_in_pieces("teacher/page.html", **values)
    if out is None:
        for piece in pieces:
            say(piece, end="")
    else:
        write_atomically(out, map(str.encode, pieces))
        say(f"Saved the page as {out}.")
