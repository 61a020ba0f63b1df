"""`hornbook graph`: an agent's steps as a diagram."""

from typing import Annotated

import typer

import hornbook
from hornbook._cli.printing import say
from hornbook_kernel.errors import bad_request
from hornbook_kernel.values import Value, as_map, as_maps, as_text


def graph(
    file: Annotated[str, typer.Argument(help="A course package, an agent file or a bare graph.")],
    agent: Annotated[
        str | None,
        typer.Option(
            metavar="REF", help="Which of a package's agents to draw. By default the first."
        ),
    ] = None,
    run: Annotated[
        str | None,
        typer.Option(
            "--run",
            metavar="FILE",
            help="Highlight the path of the run in this file, which --json or --record saved.",
        ),
    ] = None,
    out: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Save the diagram as an SVG file, in place of printing it as Mermaid.",
        ),
    ] = None,
) -> None:
    """Draw an agent's steps, as Mermaid or as an SVG.

    It shows the steps that a run can reach, and names each branch.
    """
    from pathlib import Path

    from hornbook._io.files import write_atomically
    from hornbook._io.packages import open_package
    from hornbook._pages import diagrams
    from hornbook_kernel.formats.agents import pick_agent
    from hornbook_kernel.graph import check_graph

    if out and Path(out).resolve() in [Path(read).resolve() for read in (file, run) if read]:
        raise bad_request(f"--out would replace {out}, which is being read. Name another file.")
    chosen = pick_agent(open_package(file).document, agent)
    check_graph(chosen.graph)
    path = _path(run, chosen.graph) if run else []
    if out:
        write_atomically(out, diagrams.svg(chosen.graph, chosen.name, path).encode())
    else:
        say(diagrams.mermaid(chosen.graph, path))


def _path(file: str, drawn: Value) -> list[str]:
    """The ids of the steps that ran, as far as the run got."""
    from hornbook._io.files import read_json

    steps: Value = as_map(read_json(file)).get("steps")
    if steps is None:
        try:
            path = [step["nodeId"] for step in hornbook.replay(file).steps]
        except hornbook.RunError as error:
            path = [step["nodeId"] for step in error.steps]
    else:
        path = [as_text(step.get("nodeId")) for step in as_maps(steps)]
    if path[:1] != [as_map(drawn).get("entry")]:
        raise bad_request(f"{file}: This run does not start at the agent's first step.")
    return path
