"""The options that have `serve` and `gateway` tell an adult of each concern."""

from typing import Annotated

import typer

Notify = Annotated[
    list[str] | None,
    typer.Option(
        "--notify",
        metavar="URL",
        envvar="HORNBOOK_NOTIFY",
        help="Send a notice of each concern to this Apprise URL, for mail, chat or a webhook. "
        "Repeatable.",
    ),
]
PublicUrl = Annotated[
    str | None,
    typer.Option(
        "--public-url",
        metavar="URL",
        envvar="HORNBOOK_PUBLIC_URL",
        help="The address at which teachers reach this server, for the link in a notice. By "
        "default the address that it listens on.",
    ),
]


def describe_notices(names: list[str], public_url: str) -> str:
    if not names:
        return "Nobody is told when a learner needs an adult. Add --notify to have notices sent."
    return f"Notices of concerns are sent by {', '.join(names)}, with links to {public_url}."
