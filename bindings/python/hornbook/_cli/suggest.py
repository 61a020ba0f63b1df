"""`hornbook suggest`: changes to teaching settings that a class's runs and records suggest."""

import textwrap
from typing import Annotated, Any, Final

import typer

from hornbook._cli import options, results
from hornbook._cli.class_files import read_class, read_files
from hornbook._cli.printing import say, say_json

_SETTING_NAMES: Final = {
    "help": "the help level",
    "sections": "one section's help level",
    "misconceptions": "the list of misconceptions",
}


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
    from hornbook._api.suggestions import suggest_from
    from hornbook_kernel.evidence.summary import ClassSummary

    summary = ClassSummary()
    _, settings = read_class(read_files(paths), summary, teaching, folder)
    suggestions = suggest_from(summary, **settings)
    if as_json:
        say_json(suggestions)
        return
    for number, suggestion in enumerate(suggestions, 1):
        _show(number, suggestion)
    runs = results.counted(summary.run_count, "run")
    read = f"{runs} and {results.counted(summary.record_count, 'record')}"
    if suggestions:
        say(f"From {read}. Nothing has been changed: the decision is yours.")
    else:
        say(f"No change to suggest from {read}.")


def _show(number: int, suggestion: dict[str, Any]) -> None:
    _paragraph(f"{number}. ", suggestion["change"])
    _paragraph("   ", suggestion["why"])
    for line in suggestion["evidence"]:
        _paragraph("   - ", line)
    settings = ", ".join(_SETTING_NAMES.get(key, key) for key in suggestion["patch"] or ())
    say(f"   It would change {settings}.\n" if settings else "   It changes no setting.\n")


def _paragraph(lead: str, text: str) -> None:
    say(textwrap.fill(text, 80, initial_indent=lead, subsequent_indent=" " * len(lead)))
