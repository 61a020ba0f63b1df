"""`hornbook inspect` and `hornbook deploy`: what a package needs, and a folder that serves it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Final, Literal

import typer

from hornbook._cli import options
from hornbook._cli.options import flag
from hornbook._cli.printing import complain, say, say_json
from hornbook._cli.turns import ModelOptions, with_options
from hornbook_kernel.values import Map, Value, as_list, as_map, as_maps, as_text, as_whole

_PACKAGE: Final = "A course package, its .viable.zip or unpacked folder, an agent file or a graph."


@with_options(ModelOptions)
def inspect(
    shared: ModelOptions,
    package: Annotated[str, typer.Argument(help=_PACKAGE)],
    target: Annotated[
        str | None, flag("--target", "NAME", "Show only the limits of this target.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """List what a package holds, what it needs and what it calls, with no network or model."""
    from hornbook._deployment import inspection

    models, folders = shared.model_plan(), shared.knowledge_folders(may_fetch=False)
    found = inspection.inspect(package, models, target, folders, _flags(shared))
    if as_json:
        say_json(found)
        return
    say(f"{found['title'] or package} ({found['format']})")
    for heading, lines in _sections(found):
        if lines:
            say("\n  ".join([f"\n{heading}", *(" ".join(line.split()) for line in lines)]))


@with_options(ModelOptions)
def deploy(
    shared: ModelOptions,
    *,
    target: Annotated[str, typer.Argument(help="`python` or `docker`.")],
    package: Annotated[str | None, typer.Argument(help=_PACKAGE)] = None,
    out: Annotated[str, flag("--out", "FOLDER", "The folder to write.")],
    name: Annotated[
        str | None,
        flag("--name", "NAME", "The name of the service. By default the first agent's slug."),
    ] = None,
    endpoint: Annotated[
        str | None,
        flag(
            "--endpoint",
            "URL",
            "The base URL of the endpoint that the server will call for models.",
        ),
    ] = None,
    store: Annotated[
        Literal["files", "none"],
        typer.Option(help="Where the server keeps conversations, if it keeps them."),
    ] = "files",
    force: Annotated[
        bool, typer.Option("--force", help="Write into a folder that is not empty.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Write a folder with everything needed to serve a package. Nothing is started or uploaded."""
    from hornbook._deployment.scaffold import ScaffoldOptions, write_scaffold
    from hornbook._deployment.targets import find_target

    models, folders = shared.model_plan(), shared.knowledge_folders()
    order = ScaffoldOptions(
        target=find_target(target),
        package=package,
        out=Path(out),
        name=name,
        endpoint=endpoint,
        has_store=store != "none",
        knowledge=folders,
        models=models,
        force=force,
    )
    written = write_scaffold(order)
    if as_json:
        say_json(written)
        return
    for warning in (*written["warnings"], *written["limits"]):
        complain(f"warning: {warning}")
    say(f"Wrote {out}. {written['store']['says']}\n{written['tested']}")
    say(f"The commands to start it are in {written['readme']}.")


def _flags(shared: ModelOptions) -> Iterator[str]:
    """The options as they were typed."""
    for name, given in vars(shared).items():
        flag = "--map" if name == "renames" else f"--{name.replace('_', '-')}"
        for value in [given] if isinstance(given, str) else given or ():
            yield from (flag, value)


def _sections(found: Map) -> Iterator[tuple[str, list[str]]]:
    def rows(key: str) -> list[Map]:
        return as_maps(found[key])

    yield "Agents", [f"{agent['name']}: POST {agent['address']}" for agent in rows("agents")]
    yield "Models", [_model(row) for row in rows("models")]
    yield "Knowledge bases", [_knowledge_base(base) for base in rows("knowledge_bases")]
    yield "Chat pages", [_chat_page(page) for page in rows("chat_pages")]
    yield "Activities", [f"{each['title']} ({each['role']})" for each in rows("activities")]
    yield "Steps", [", ".join(f"{row['count']} {row['type']}" for row in rows("steps"))]
    limits = [limit for row in rows("steps") for limit in as_map(row["limits"]).items()]
    yield "Limits", [f"{target}: {sentence}" for target, sentence in limits]
    yield "Settings", [f"{each['name']}: {each['why']}" for each in rows("settings")]
    yield "Warnings", _texts(found["warnings"])
    yield "Notes", _texts(found["notes"])
    yield "Next", [as_text(as_map(found["next"])["command"])]


def _texts(listed: Value) -> list[str]:
    return [as_text(each) for each in as_list(listed)]


def _model(row: Map) -> str:
    replaced = f", replaced by {row['replaced_by']}" if row["replaced_by"] else ""
    return f"{row['role']}: {row['model']}{replaced} ({', '.join(_texts(row['steps']))})"


def _chat_page(page: Map) -> str:
    return f"{page['title']}: {page['address']} ({page['status']}), which needs no token"


def _knowledge_base(base: Map) -> str:
    pages = sum(as_whole(site["snapshot_pages"]) for site in as_maps(base["websites"]))
    held = "not in the file" if base.get("absent") else f"files: {base['files']}, pages: {pages}"
    return f"{base['name']} ({held})"
