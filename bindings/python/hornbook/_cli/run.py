"""`hornbook run`: one turn of an agent."""

from typing import Annotated

import typer

import hornbook
from hornbook._cli import json_files, options, results
from hornbook._cli.turns import TurnOptions, with_options
from hornbook_kernel.errors import bad_request
from hornbook_kernel.values import Map


@with_options(TurnOptions)
def run(
    turn: TurnOptions,
    message: Annotated[
        str, typer.Option("--input", "-i", metavar="TEXT", help="The learner's message.")
    ],
    context: options.ContextFile = None,
    record: options.Record = None,
    label: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT", help="A name for this run on the teacher's page. It needs --json."
        ),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Run one turn of an agent.

    Models are called at OPENAI_BASE_URL with OPENAI_API_KEY. Exits with 0 if the run
    completes, whether or not its reply passed a review.
    """
    from hornbook._io.files import check_writable

    if label is not None and not as_json:
        raise bad_request("--label goes into the run's JSON, so it needs --json.")
    check_writable(record)
    keywords = turn.keywords(context=json_files.read_object(context), record=bool(record))
    try:
        result = hornbook.run_agent(turn.file, message, **keywords)
    except hornbook.RunError as error:
        results.report_failure(error)
        _save(record, error.journal)
        raise typer.Exit(1) from None
    results.report_unknown_section(result.to_json()["teaching"], turn.section)
    results.show_run(result, as_json, label)
    _save(record, result.journal)


def _save(file: str | None, journal: Map | None) -> None:
    if file:
        json_files.write_json(file, journal)
