"""The options that several commands take."""

import os
from typing import Annotated

import typer

from hornbook_kernel.errors import bad_request

TeachingFile = Annotated[
    str | None,
    typer.Option(
        "--teaching",
        metavar="FILE",
        help="A file of teaching settings, or a course package, whose first activity's "
        "settings are used.",
    ),
]
ContextFile = Annotated[
    str | None,
    typer.Option(
        "--context",
        metavar="FILE",
        help="A JSON file of data for the agent to read, such as `question` and `answer_key`.",
    ),
]
Section = Annotated[
    str | None,
    typer.Option(
        "--section",
        metavar="ID",
        help="Use the help level and note of this section (a group in the class).",
    ),
]
Timeout = Annotated[
    int | None,
    typer.Option(
        "--timeout",
        metavar="SECONDS",
        min=1,
        max=86_400,
        help="The time limit for all the model calls together.",
    ),
]
ContextWindow = Annotated[
    int | None,
    typer.Option(
        "--context-window",
        metavar="TOKENS",
        min=1,
        help="How many tokens the models can read at once. By default 128000.",
    ),
]
NoCodeChecks = Annotated[
    bool,
    typer.Option(
        "--no-code-checks",
        help="Do not have code look for the answer key in a draft. Only the reviewer will.",
    ),
]
ReviewAll = Annotated[
    bool,
    typer.Option(
        "--review-all", help="Review every reply, even if the agent has no review step of its own."
    ),
]
DataDir = Annotated[
    str | None,
    typer.Option(
        "--data-dir", metavar="FOLDER", help="The folder that holds the store, a SQLite database."
    ),
]
DatabaseUrl = Annotated[
    str | None,
    typer.Option(
        "--database-url",
        metavar="URL",
        help="Use a PostgreSQL database as the store. Put its password in PGPASSWORD, where "
        "`ps` cannot see it.",
    ),
]
MaxWait = Annotated[
    int,
    typer.Option(
        metavar="SECONDS",
        min=0,
        help="How long a request may wait for its turn when the server is full, before it gets a "
        "429.",
    ),
]
KeepDays = Annotated[
    int | None,
    typer.Option(
        "--keep-days",
        metavar="N",
        min=1,
        help="Remove what is older than this many days, except concerns that are still open. By "
        "default nothing is removed.",
    ),
]
ResourcesDir = Annotated[
    str | None,
    typer.Option(
        "--dir",
        metavar="FOLDER",
        help="Where resources are kept. By default HORNBOOK_RESOURCES, or ~/.hornbook/resources.",
    ),
]
AcceptLicense = Annotated[
    bool,
    typer.Option(
        "--accept-license", help="Accept a licence that limits how the resource may be used."
    ),
]
JudgeModel = Annotated[
    str | None,
    typer.Option("--judge-model", metavar="NAME", help="The model that rates each reply."),
]
JudgeComponent = Annotated[
    str | None,
    typer.Option(
        "--judge-component",
        metavar="MANIFEST",
        help="The manifest of a component that rates each reply, in place of a model.",
    ),
]
Concurrency = Annotated[
    int,
    typer.Option("--concurrency", metavar="N", min=1, max=25, help="How many cases run at once."),
]
Record = Annotated[
    str | None,
    typer.Option(
        metavar="FILE",
        help="Save a journal of the turn, for `hornbook replay`. It holds the message and any "
        "answer key.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the whole result as JSON.")]


def option(metavar: str, meaning: str) -> object:
    """An option that is named after its parameter."""
    return typer.Option(metavar=metavar, help=meaning)


def flag(name: str, metavar: str, meaning: str) -> object:
    """An option with a name of its own."""
    return typer.Option(name, metavar=metavar, help=meaning)


def token_from(variable: str | None) -> str | None:
    """The secret in the environment variable that an option names, if it names one."""
    if variable is None:
        return None
    if not (token := os.environ.get(variable, "").strip()):
        raise bad_request(
            f"The environment variable {variable} should hold a secret, but it is empty or not set."
        )
    return token
