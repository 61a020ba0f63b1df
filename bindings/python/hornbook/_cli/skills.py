"""`hornbook skills`: the Agent Skills, copied to where an assistant reads them."""

from pathlib import Path
from typing import Annotated

import typer

from hornbook._cli.printing import say


def skills(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder that your assistant reads skills from.")
    ],
    force: Annotated[
        bool, typer.Option("--force", help="Replace installed skills that differ from Hornbook's.")
    ] = False,
) -> None:
    """Install the Agent Skills for an assistant.

    If one that is already there differs, nothing is written without --force.
    """
    from hornbook._mcp.skills import install

    written = install(out, force=force)
    say("\n".join(f"Wrote {path}." for path in written) or f"The skills in {out} are up to date.")
