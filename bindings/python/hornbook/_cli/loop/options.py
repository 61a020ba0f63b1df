"""What the loop's commands share: their flags, their input and the form of their output."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from hornbook._cli.json_files import read_object
from hornbook._cli.printing import complain, say
from hornbook_kernel.errors import HornbookError, bad_request

if TYPE_CHECKING:
    from hornbook._task_memory.writing import WrittenRecord
    from hornbook_kernel.task_memory.policy import Policy


DataRoot = Annotated[
    str,
    typer.Option(
        "--data-root",
        metavar="FOLDER",
        help="The folder that holds the loop's records. It is made when it is first needed.",
    ),
]
Input = Annotated[
    str | None, typer.Option("--input", metavar="JSON", help="The input, as one JSON object.")
]
InputFile = Annotated[
    str | None, typer.Option("--input-file", metavar="FILE", help="A file that holds the input.")
]
PolicyFile = Annotated[
    str | None,
    typer.Option(
        "--policy",
        metavar="FILE",
        help="A file with the policy that ranks records, such as the policy.json from a search.",
    ),
]
Replace = Annotated[
    bool, typer.Option("--replace", help="Replace a different record that has the same id.")
]


def read_input(text: str | None, file: str | None) -> Mapping[str, object]:
    from hornbook_kernel.values import kind_of, parse_json

    if text is None:
        if (content := read_object(file)) is None:
            raise bad_request("Give one JSON object, with --input or --input-file.")
        return content
    if not isinstance(given := parse_json(text), dict):
        raise bad_request(f"--input must be a JSON object, not {kind_of(given)}.")
    return given


def read_policy(file: str | None) -> "Policy":
    from hornbook._io.files import add_file_name
    from hornbook_kernel.task_memory.policy import BASELINE, read_saved_policy

    if file is None:
        return BASELINE
    saved = read_object(file)
    try:
        return read_saved_policy(saved)
    except HornbookError as error:
        raise add_file_name(file, error) from None


def one_line(data: object) -> str:
    from hornbook_kernel.values import adopt, json_text

    return json_text(adopt(data))


def report(
    as_json: bool, result: Mapping[str, object], lines: Iterable[str], warnings: Sequence[str] = ()
) -> None:
    """`result` as one line of JSON; or else the warnings, and then the lines."""
    say(one_line(result) if as_json else "\n".join((*warnings, *lines)))


def report_replaced(*filed: "WrittenRecord") -> None:
    for path, replaced in filed:
        if replaced:
            complain(f"warning: replaced {path}")
