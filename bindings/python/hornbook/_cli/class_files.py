"""Reading the records, runs and packages that a command names, under a progress bar."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, TypedDict

from hornbook._cli import json_files
from hornbook._cli.printing import complain
from hornbook._cli.progress import bar_if_several

if TYPE_CHECKING:
    from hornbook._evidence import EvidenceFile
    from hornbook_kernel.evidence.summary import ClassSummary
    from hornbook_kernel.values import Map


class ClassSettings(TypedDict):
    """The keywords that the suggestions and the teacher's page share."""

    teaching: "Map | None"
    known_misconceptions: "list[Map]"


def read_files(paths: list[str], out: str | None = None) -> Iterator["EvidenceFile"]:
    """Give each document. `out` is a file that will be written, and must be none of those read."""
    from hornbook._evidence import evidence_files, refuse_overwrite

    with bar_if_several("Reading") as advance:
        yield from refuse_overwrite(evidence_files(paths, complain, advance), out)


def read_class(
    files: Iterator["EvidenceFile"],
    summary: "ClassSummary",
    teaching_file: str | None,
    resources: str | None,
) -> tuple[str | None, ClassSettings]:
    """Add the files to the summary, and give the class's title and settings.

    A `teaching_file` replaces the settings and leaves the title alone.
    """
    from hornbook._api.misconceptions.graphs import find_by_ids
    from hornbook._api.suggestions import summarise_class

    teaching = json_files.read_teaching(teaching_file)
    activity = summarise_class(files, summary)
    return activity.title, {
        "teaching": activity.teaching if teaching is None else teaching,
        "known_misconceptions": find_by_ids(summary.misconception_ids(), resources),
    }
