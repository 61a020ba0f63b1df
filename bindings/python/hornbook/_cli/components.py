"""`hornbook components` and `hornbook component`: list the built-in ones, and call another."""

from typing import Annotated

import typer

import hornbook
from hornbook._cli import json_files, options
from hornbook._cli.printing import complain, say, say_json


def components(
    as_json: Annotated[bool, typer.Option("--json", help="Print their manifests.")] = False,
) -> None:
    """List the components that are built in."""
    manifests = hornbook.list_components()
    if as_json:
        say_json(manifests)
        return
    for manifest in manifests:
        say(f"{manifest['id']}@{manifest['version']} ({manifest['slot']}, {manifest['risk']} risk)")
        say(f"  {manifest['summary']}")
        say(f"  Receives: {', '.join(manifest['receives']) or 'nothing'}")


def component(
    manifest: Annotated[str, typer.Argument(help="A component's manifest.")],
    payload: Annotated[
        str, typer.Option("--input", "-i", metavar="FILE", help="JSON with the fields to send.")
    ],
    timeout: Annotated[
        int | None,
        typer.Option(metavar="SECONDS", min=1, max=86_400, help="How long to wait. By default 30."),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Call a component once, and print its answer.

    The manifest is trusted: this starts the program, or calls the address, that it names.
    """
    from hornbook._api.components import component_result

    fields = json_files.read_object(payload)
    result = component_result(manifest, fields, None, {"timeout_seconds": timeout})
    if left_out := result["left_out"]:
        complain(f"Not sent, since the manifest does not receive it: {', '.join(left_out)}.")
    say_json(result if as_json else result["answer"])
