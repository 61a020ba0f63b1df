"""`hornbook tests-from-records`: test cases made from the turns that learners really took."""

from typing import Annotated

import typer

import hornbook
from hornbook._cli import json_files, options, results
from hornbook._cli.class_files import read_files
from hornbook._cli.printing import complain
from hornbook._cli.test_cases import Count, Out, deliver_cases


def make_tests(
    paths: Annotated[
        list[str], typer.Argument(metavar="FILE|FOLDER...", help="Learners' records.")
    ],
    teaching: options.TeachingFile = None,
    count: Count = 10,
    out: Out = None,
) -> None:
    """Make test cases from learners' records, with no model.

    The cases hold learners' own words. Exits with 1 if no turn makes a case.
    """
    from hornbook._api.suggestions import ActivityFinder

    given, finder, records = json_files.read_teaching(teaching), ActivityFinder(), []
    for file in read_files(paths, out):
        finder.add(file)
        if file.kind == "record":
            records.append(file.data)
    settings = finder.activity().teaching if given is None else given
    made = hornbook.cases_from_records(records, teaching=settings, count=count)
    deliver_cases(
        made["cases"],
        out,
        when_none="No case could be made. A turn is used only if it has a `message`, and its reply "
        "failed review, it followed a wrong answer, or it opened a conversation.",
    )
    eligible = ", ".join(f"{number:,} {kind}" for kind, number in made["eligible"].items())
    complain(f"{results.counted(len(made['cases']), 'case')}, chosen from these turns: {eligible}.")
    complain(
        "The cases hold learners' own words, and running them sends those words to models. "
        "Read them first, and use them only as the learners' consent allows."
    )
