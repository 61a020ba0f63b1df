"""`hornbook components` and `hornbook component`: list the built-in ones, and call another."""

from typing import Annotated

import typer

import hornbook
from hornbook._cli import json_files, options
from hornbook._cli.printing import complain, say, say_json
from hornbook_kernel.errors import bad_request


def components(
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each component's manifest as JSON.")
    ] = False,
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
    manifest: Annotated[
        str, typer.Argument(help="The manifest file that describes the component.")
    ],
    payload: Annotated[
        str | None,
        typer.Option("--input", "-i", metavar="FILE", help="A JSON file with the fields to send."),
    ] = None,
    tries: Annotated[
        bool,
        typer.Option(
            "--try",
            help="Run a data component's own test cases, which check the guidance that it chooses.",
        ),
    ] = False,
    pick: Annotated[
        list[int] | None,
        typer.Option(
            metavar="N",
            help="Take the piece of guidance with this number from a data component. Repeatable.",
        ),
    ] = None,
    out: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Add the guidance that you picked, or all of it, to the teaching settings in this "
            "file.",
        ),
    ] = None,
    timeout: Annotated[
        int | None,
        typer.Option(
            metavar="SECONDS",
            min=1,
            max=86_400,
            help="How long to wait for the component. By default 30.",
        ),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Call a component once, and print its answer.

    The manifest is trusted: this starts the program, or calls the address, that it names. A data
    component needs no input, and its answer is its pieces of guidance.
    """
    from hornbook._api.components import component_result
    from hornbook._api.documents import load
    from hornbook._cli.guidance import add_pieces, try_cases
    from hornbook_kernel.components.data import holds_guidance

    written = load(manifest)
    if not holds_guidance(written):
        if tries or pick or out:
            raise bad_request(
                "--try, --pick and --out work only with a data component whose slot is `context`."
            )
        if payload is None:
            raise bad_request("Give --input, a file with the fields to send.")
    fields = json_files.read_object(payload) if payload else {}
    result = component_result(manifest, fields, None, {"timeout_seconds": timeout})
    if left_out := result["left_out"]:
        complain(
            "These fields were not sent, because the manifest does not list them under "
            f"`receives`: {', '.join(left_out)}."
        )
    if tries:
        try_cases(manifest, written.get("fixtures"), result["answer"]["items"], as_json)
    if pick or out:
        add_pieces(result["answer"]["items"], pick or [], out, as_json)
    elif not tries:
        say_json(result if as_json else result["answer"])
