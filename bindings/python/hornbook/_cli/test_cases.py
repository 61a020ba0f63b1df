"""What the commands that make a file of test cases share."""

from collections.abc import Mapping, Sequence
from typing import Annotated

import typer

from hornbook._cli import json_files
from hornbook._cli.printing import say_json

Count = Annotated[
    int, typer.Option("--count", metavar="N", min=1, max=25, help="How many cases to make.")
]
Out = Annotated[
    str | None,
    typer.Option(
        "--out", metavar="FILE", help="Save the cases in this file, in place of printing them."
    ),
]


def deliver_cases(cases: Sequence[Mapping[str, object]], out: str | None, when_none: str) -> None:
    """With no cases, nothing is written."""
    from hornbook_kernel.agent_tests.cases import FORMAT, invalid_test

    if not cases:
        raise invalid_test(when_none)
    file = {"format": FORMAT, "cases": cases}
    if out is None:
        say_json(file)
    else:
        json_files.write_json(out, file)
