"""`hornbook suggest`: changes to teaching settings that a class's runs and records suggest."""

import textwrap
from typing import Annotated, Any

import typer

import hornbook
from hornbook._cli import json_files, options, results
from hornbook._cli.printing import complain, say, say_json


def suggest(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE|FOLDER...",
            help="Saved runs, learners' records and a course package, as files or folders.",
        ),
    ],
    teaching: options.TeachingFile = None,
    folder: options.ResourcesDir = None,
    as_json: options.AsJson = False,
) -> None:
    """Suggest changes to teaching settings, each with its evidence.

    No model is asked, and no file is changed.
    """
    from hornbook._api.suggestions import read_class

    found = read_class(paths, json_files.read_teaching(teaching), complain)
    suggestions = hornbook.suggest_changes(
        teaching=found.teaching,
        runs=found.runs,
        records=found.records,
        known_misconceptions=hornbook.known_misconceptions(found.records, folder=folder),
    )
    if as_json:
        say_json(suggestions)
        return
    for number, suggestion in enumerate(suggestions, 1):
        _show(number, suggestion)
    runs = results.counted(len(found.runs), "run")
    read = f"{runs} and {results.counted(len(found.records), 'record')}"
    if suggestions:
        say(f"From {read}. Nothing has been changed: the decision is yours.")
    else:
        say(f"No change to suggest from {read}.")


def _show(number: int, suggestion: dict[str, Any]) -> None:
    _paragraph(f"{number}. ", suggestion["change"])
    _paragraph("   ", suggestion["why"])
    for line in suggestion["evidence"]:
        _paragraph("   - ", line)
    settings = ", ".join(suggestion["patch"] or ())
    say(f"   It would change: {settings}.\n" if settings else "   It changes no setting.\n")


def _paragraph(lead: str, text: str) -> None:
    say(textwrap.fill(text, 80, initial_indent=lead, subsequent_indent=" " * len(lead)))
