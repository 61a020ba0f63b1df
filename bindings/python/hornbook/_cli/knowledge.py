"""`hornbook knowledge refresh`: read a package's websites again."""

import math
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from hornbook._cli import options
from hornbook._cli.printing import complain, say, say_json
from hornbook_kernel.errors import bad_request


def refresh(
    package: Annotated[
        str, typer.Argument(help="A course package, its .viable.zip or its unpacked folder.")
    ],
    out: Annotated[
        str,
        typer.Option(
            metavar="FOLDER", help="The folder in which to write the package with its new pages."
        ),
    ],
    delay: Annotated[
        float,
        typer.Option(
            metavar="SECONDS", min=0, help="The shortest pause between two requests to a site."
        ),
    ] = 1,
    as_json: options.AsJson = False,
) -> None:
    """Read a package's websites again, and save their pages."""
    import asyncio

    from hornbook._deployment import refresh as websites
    from hornbook._io.contents import MANIFEST

    if math.isnan(delay):
        raise bad_request("--delay takes a number of seconds.")
    sites = asyncio.run(
        websites.refresh(package, Path(out), delay, lambda url: complain(f"Reading {url}"))
    )
    path = str(Path(out, MANIFEST))
    if as_json:
        say_json({"path": path, "sites": [asdict(site) for site in sites]})
    else:
        for site in sites:
            say(f"{site.url}: {site.read} read, {site.kept} kept, {site.gone} gone")
            for failure in site.failed:
                say(f"  {failure['url']}: {failure['reason']}")
            if site.stopped:
                say("  The site is busy, so no more was asked of it.")
            if site.left:
                say(f"  The package has no room for {site.left} more.")
        say(f"Wrote {path}." if sites else f"Wrote {path}. It has no websites.")
    if any(not (site.read or site.kept) for site in sites):
        raise typer.Exit(1)
