"""`hornbook replay`: a recorded turn again, with no network."""

from typing import Annotated

import typer

import hornbook
from hornbook._cli import options, results
from hornbook._cli.printing import say_json
from hornbook_kernel.errors import bad_request


def replay(
    journal: Annotated[str, typer.Argument(help="A journal saved by `--record`.")],
    file: Annotated[
        str | None, typer.Argument(help="A changed agent, to run in place of the recorded one.")
    ] = None,
    as_case: Annotated[
        bool,
        typer.Option("--as-case", help="Print the turn as a conformance case of the `run` suite."),
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Play a recorded turn again, with no network.

    It prints what `run` or `check` printed, and exits as it did. If a changed agent makes other
    requests, it names the first and exits with 1.
    """
    from hornbook._api.replays import read_journal

    if as_case:
        if file is not None:
            raise bad_request(
                "--as-case uses the journal exactly as it was recorded, so name no other file."
            )
        _print_case(journal)
        return
    if file is None and read_journal(journal).start.get("job") == "check":
        check = hornbook.replay_check(journal)
        results.show_check(check, as_json)
        raise typer.Exit(0 if check.passed else 1)
    try:
        results.show_run(hornbook.replay(journal, file), as_json)
    except hornbook.RunError as error:
        results.report_failure(error)
        raise typer.Exit(1) from None


def _print_case(journal: str) -> None:
    from pathlib import Path

    from hornbook._api.replays import read_journal
    from hornbook._conformance.cases import FORMAT_VERSION
    from hornbook_kernel.run.replay import as_case
    from hornbook_kernel.values import export

    case = export(as_case(read_journal(journal), Path(journal).stem))
    say_json({"suite": "run", "version": FORMAT_VERSION, "cases": [case]})
