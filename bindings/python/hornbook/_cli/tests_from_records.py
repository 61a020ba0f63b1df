"""`hornbook tests-from-records`: test cases made from the turns that learners really took."""

from typing import Annotated

import typer

import hornbook
from hornbook._cli import json_files, options, results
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
    from hornbook._api.suggestions import read_class

    found = read_class(paths, json_files.read_teaching(teaching), complain, out)
    made = hornbook.cases_from_records(found.records, teaching=found.teaching, count=count)
    deliver_cases(
        made["cases"],
        out,
        when_none="No turn makes a case. One needs a `message`, and to have a reply that did not "
        "pass its review, follow a wrong answer or open a conversation.",
    )
    eligible = ", ".join(f"{number:,} {kind}" for kind, number in made["eligible"].items())
    complain(f"{results.counted(len(made['cases']), 'case')}, chosen from these turns: {eligible}.")
    complain(
        "They hold learners' own words, and running them sends those to models. "
        "Read them first, and use them only as the learners' consent allows."
    )
