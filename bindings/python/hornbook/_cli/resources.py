"""`hornbook resources`: list public data sets and tools, get a copy, and use it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, Final

import typer

from hornbook._cli import fetching, json_files, options
from hornbook._cli.options import option
from hornbook._cli.printing import complain, say, say_json
from hornbook._cli.results import counted
from hornbook._cli.settings_files import refuse_settings_overwrite, settings_in
from hornbook._cli.turns import with_options
from hornbook_kernel.errors import bad_request

if TYPE_CHECKING:
    from hornbook.resources import Choices, Copy, FetchOptions, Used
    from hornbook.resources.products import Product

_LEVELS: Final = {
    2: "Can be used with one command",
    3: "Built in",
    1: "Can be downloaded",
    0: "Listed only",
}


@dataclass(frozen=True, kw_only=True)
class _FetchFlags:
    from_path: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="PATH",
            help="Read a file, folder or zip that you downloaded, in place of fetching.",
        ),
    ] = None
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Fetch it again, even if there is a copy here.")
    ] = False
    accept_license: options.AcceptLicense = False
    jurisdiction: Annotated[
        str | None, option("NAME", "For standards: the full name of the state.")
    ] = None
    subject: Annotated[str | None, option("NAME", "For standards: one subject, or `all`.")] = None
    grade: Annotated[
        str | None, option("N", "For standards and Illustrative Mathematics: the school grade.")
    ] = None
    unit: Annotated[str | None, option("N", "For Illustrative Mathematics: the unit's number.")] = (
        None
    )
    edition: Annotated[
        str | None,
        option(
            "NAME",
            "For Eedi's graph: `eedi`, or `learning-commons` (1 GB), which has the ids that "
            "VIABLE uses.",
        ),
    ] = None
    resources_dir: options.ResourcesDir = None
    as_json: options.AsJson = False

    def choices(self) -> "Choices":
        from hornbook.resources import Choices

        own = ("jurisdiction", "subject", "grade", "unit", "edition")
        return Choices(**{name: getattr(self, name) for name in own})

    @contextmanager
    def keywords(self) -> Iterator["FetchOptions"]:
        if self.from_path == "":
            raise bad_request("--from takes the path of what you downloaded.")
        with fetching.Fetcher(self.resources_dir, self.accept_license).options() as shared:
            yield shared | {"refresh": self.refresh, "from_path": self.from_path}


_Id = Annotated[
    str, typer.Argument(help="The resource's id, as `hornbook resources list` shows it.")
]


def list_resources(
    connected: Annotated[
        bool,
        typer.Option(
            "--connected", help="List only those that Hornbook can fetch and use with one command."
        ),
    ] = False,
    resources_dir: options.ResourcesDir = None,
    as_json: options.AsJson = False,
) -> None:
    """List the public resources, and show which have been fetched. Nothing is downloaded."""
    from hornbook import resources
    from hornbook.resources.copies import resources_folder

    listed = resources.list_resources(folder=resources_dir, connected=connected)
    listed.sort(key=lambda row: row["as"][:1])
    if as_json:
        say_json(listed)
        return
    for level, heading in _LEVELS.items():
        if rows := [row for row in listed if row["level"] == level]:
            say("\n".join([f"{heading} ({len(rows)})", *map(_describe_resource, rows), ""]))
    say(f"Copies are kept in {resources_folder(resources_dir)}")


def _describe_resource(row: dict[str, Any]) -> str:
    about = [*row["as"], *([f"fetched {row['fetched_at'][:10]}"] if row["fetched_at"] else [])]
    heading = f"{row['id']} ({', '.join(about)})" if about else row["id"]
    return f"  {heading}\n    {row['command'] or row['note']}"


@with_options(_FetchFlags)
def get(getting: _FetchFlags, resource: _Id) -> None:
    """Fetch a resource from its makers, or take a copy that you downloaded.

    If that fails, an earlier copy stays as it was.
    """
    from hornbook.resources import get_resource
    from hornbook.resources.registry import find_resource

    with getting.keywords() as keywords:
        copy = get_resource(resource, getting.choices(), **keywords)
    if getting.as_json:
        say_json(copy.to_json() | {"caveat": copy.caveat})
    else:
        say("\n".join(_describe_copy(copy, find_resource(resource).about.command)))


def _describe_copy(copy: "Copy", command: str | None) -> Iterator[str]:
    from rich import filesize

    from hornbook.resources.copies import dir_flag
    from hornbook.resources.licences import licence_names

    licence = copy.license
    yield f"{copy.name}: {licence_names(licence)}. {licence['note'] or ''}".rstrip()
    yield f"Licence{', which you accepted' if licence['accepted'] else ''}: {licence['source']}"
    if copy.reused:
        yield f"Here since {copy.fetched_at[:10]}, in {copy.folder}"
    else:
        size = filesize.decimal(sum(file["bytes"] for file in copy.files))
        yield f"Read {counted(len(copy.files), 'file')} ({size}). The copy is in {copy.folder}"
    if copy.caveat:
        yield copy.caveat
    if command and not command.startswith("hornbook resources get"):
        yield f"Next: {command}{dir_flag(copy)}"
    yield f"Cite: {copy.cite}"


@with_options(_FetchFlags)
def use(
    getting: _FetchFlags,
    resource: _Id,
    words: Annotated[
        list[str] | None, typer.Argument(help="Words to search the resource for.")
    ] = None,
    limit: fetching.Limit = None,
    standard: fetching.Standard = None,
    dimension: fetching.Dimension = None,
    evaluator: fetching.Evaluator = None,
    code: Annotated[
        str | None,
        option("CODE", "Make teaching settings for the standard or skill with this code."),
    ] = None,
    level: Annotated[int | None, option("N", "For skills: the level to aim at.")] = None,
    records: Annotated[
        list[str] | None,
        option("PATH", "For pyBKT: the learners' records to fit it to. Repeatable."),
    ] = None,
    out: Annotated[str | None, option("FILE", "Save the result, in place of printing it.")] = None,
) -> None:
    """Make test cases, rated replies, a knowledge folder or search results from a resource.

    It is fetched first if it is not here. Teaching settings are added to an --out that exists.
    """
    from hornbook.resources import Lookup, use_resource

    choices = replace(
        getting.choices(),
        words=" ".join(words or ()),
        records=records or (),
        limit=limit,
        standard=standard,
        dimension=dimension,
        evaluator=evaluator,
        code=code,
        level=level,
    )
    with getting.keywords() as keywords:
        used = use_resource(resource, choices, **keywords)
    if isinstance(used.made, Lookup) and (getting.as_json or used.made.teaching is None):
        refuse_settings_overwrite(out)
    if getting.as_json:
        _deliver(used.to_json(), out)
    else:
        complain("\n".join(used.credit_lines()))
        _show(used, out)


def _show(used: "Used[Product]", out: str | None) -> None:
    from hornbook.resources import KnowledgeFolder, Lookup, RatedSet
    from hornbook.resources.copies import dir_flag

    made = used.made
    if isinstance(made, RatedSet) and made.evaluators:
        complain(f"Its evaluators: {', '.join(made.evaluators)}.")
    if isinstance(made, Lookup) and made.teaching is not None:
        _deliver({**settings_in(out), **made.teaching}, out)
    elif isinstance(made, Lookup) and out is None:
        say("\n".join(made.lines))
    elif isinstance(made, KnowledgeFolder) and out is None:
        flag = f"BASE=resource:{used.copy.id}{dir_flag(used.copy)}"
        say(f"{made.path}\nTo search it: hornbook run AGENT --knowledge {flag}")
    else:
        _deliver(made.to_json(), out)


def _deliver(document: Mapping[str, object], out: str | None) -> None:
    if out is None:
        say_json(document)
    else:
        json_files.write_json(out, document)
        complain(f"Wrote {out}.")
