"""The options that have `serve` and `gateway` tell an adult of each concern."""

from typing import Annotated

import typer

Notify = Annotated[
    list[str] | None,
    typer.Option(
        "--notify",
        metavar="URL",
        envvar="HORNBOOK_NOTIFY",
        help="Tell an adult of each concern, at this Apprise URL: mail, chat or a webhook. "
        "Repeatable.",
    ),
]
PublicUrl = Annotated[
    str | None,
    typer.Option(
        "--public-url",
        metavar="URL",
        envvar="HORNBOOK_PUBLIC_URL",
        help="Where teachers reach this, for the link in a notice. By default where it listens.",
    ),
]


def describe_notices(names: list[str], public_url: str) -> str:
    if not names:
        return "Nobody is told when a learner needs an adult: see --notify."
    return f"Notices of concerns go by {', '.join(names)}, with links to {public_url}."
