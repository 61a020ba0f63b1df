"""`hornbook draft-tests`: test cases drafted by a model from a teacher's settings."""

from typing import Annotated

import typer

import hornbook
from hornbook._cli import json_files, options, results
from hornbook._cli.printing import complain
from hornbook._cli.test_cases import Count, Out, deliver_cases


def draft_tests(
    file: Annotated[str, typer.Argument(help="A file of teaching settings, or a course package.")],
    model: Annotated[str, typer.Option(metavar="NAME", help="The model that drafts the cases.")],
    count: Count = 8,
    section: options.Section = None,
    out: Out = None,
    timeout: options.Timeout = None,
) -> None:
    """Have a model draft test cases from teaching settings.

    Read every draft before you run it. Exits with 1 if none is a valid case.
    """
    from hornbook._io.files import check_writable

    check_writable(out)
    teaching = json_files.read_teaching(file) or {}
    drafted = hornbook.draft_tests(
        teaching, model=model, count=count, section=section, timeout_seconds=timeout
    )
    for rejected in drafted["rejected"]:
        complain(f"Draft {rejected['index']} was left out: {rejected['reason']}")
    if drafted["missing"]:
        complain(f"No valid case was drafted of these kinds: {', '.join(drafted['missing'])}.")
    deliver_cases(drafted["cases"], out, when_none="The model drafted no valid case.")
    count_drafted = results.counted(len(drafted["cases"]), "case")
    complain(f"{count_drafted}, written by the model {model}. Read each before you run it.")
