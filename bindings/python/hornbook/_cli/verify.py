"""`hornbook verify`: check a running server from outside."""

from typing import Annotated

import typer

from hornbook._cli import options
from hornbook._cli.printing import say, say_json


def verify(
    url: Annotated[str, typer.Argument(help="The server's address.")],
    token_env: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The environment variable that holds the server's token."
        ),
    ] = None,
    agent: Annotated[
        str | None, typer.Option(metavar="SLUG", help="The agent to try. By default the first.")
    ] = None,
    turn: Annotated[
        bool, typer.Option("--turn", help="Also send the agent a message, which calls its models.")
    ] = False,
    message: Annotated[
        str, typer.Option("--input", metavar="TEXT", help="The message to send with --turn.")
    ] = "Hello. What can you help me with?",
    as_json: options.AsJson = False,
) -> None:
    """Check that a server is running, asks for its token and can reply."""
    import asyncio

    from hornbook._deployment import verification

    token = options.token_from(token_env)
    result = asyncio.run(verification.verify(url, token, agent, message if turn else None))
    if as_json:
        say_json(result)
    else:
        for check in result["checks"]:
            say(f"{check['status']}  {check['id']:<9}  {check['detail']}")
            if check["fix"]:
                say(f"{'':17}{check['fix']}")
        if result["embed"]:
            say(f"\nTo put the chat on a site:\n{result['embed']['script']}")
    if not result["ok"]:
        raise typer.Exit(1)
