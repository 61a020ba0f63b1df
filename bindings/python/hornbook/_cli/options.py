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
        help="Teaching settings, or a course package for those of its first activity.",
    ),
]
ContextFile = Annotated[
    str | None,
    typer.Option(
        "--context",
        metavar="FILE",
        help="JSON for the agent to read, such as `question` and `answer_key`.",
    ),
]
Section = Annotated[
    str | None,
    typer.Option("--section", metavar="ID", help="Use this section's help level and note."),
]
Timeout = Annotated[
    int | None,
    typer.Option(
        "--timeout", metavar="SECONDS", min=1, max=86_400, help="The time for all the model calls."
    ),
]
ContextWindow = Annotated[
    int | None,
    typer.Option(
        "--context-window",
        metavar="TOKENS",
        min=1,
        help="How much the models can read at once. By default 128000.",
    ),
]
NoCodeChecks = Annotated[
    bool,
    typer.Option(
        "--no-code-checks", help="Leave it to the reviewer to see that a draft states the key."
    ),
]
ReviewAll = Annotated[
    bool,
    typer.Option(
        "--review-all", help="Review any agent's reply against the teaching settings and the key."
    ),
]
DataDir = Annotated[
    str | None, typer.Option("--data-dir", metavar="FOLDER", help="The folder of the SQLite store.")
]
DatabaseUrl = Annotated[
    str | None,
    typer.Option(
        "--database-url",
        metavar="URL",
        help="PostgreSQL in its place. Put the password in PGPASSWORD, where `ps` cannot see it.",
    ),
]
MaxWait = Annotated[
    int,
    typer.Option(metavar="SECONDS", min=0, help="How long one more may queue before a 429."),
]
KeepDays = Annotated[
    int | None,
    typer.Option(
        "--keep-days", metavar="N", min=1, help="Remove what is older. By default, nothing."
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
    typer.Option("--accept-license", help="Fetch a resource whose licence limits its use."),
]
JudgeModel = Annotated[
    str | None,
    typer.Option("--judge-model", metavar="NAME", help="The model that rates each reply."),
]
JudgeComponent = Annotated[
    str | None,
    typer.Option("--judge-component", metavar="MANIFEST", help="A component to rate them instead."),
]
Concurrency = Annotated[
    int,
    typer.Option("--concurrency", metavar="N", min=1, max=25, help="How many cases run at once."),
]
Record = Annotated[
    str | None,
    typer.Option(
        metavar="FILE", help="Save a journal to replay. It holds the message and any key."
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
        raise bad_request(f"The variable {variable} is named for a secret, and is not set.")
    return token
