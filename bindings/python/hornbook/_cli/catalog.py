"""`hornbook catalog`: search the catalog of public goods."""

from typing import TYPE_CHECKING, Annotated, Final

import typer

from hornbook._cli import options
from hornbook._cli.printing import say, say_json

if TYPE_CHECKING:
    from hornbook.resources.catalog import CatalogEntry

_LEVELS: Final = ("listed only", "can be fetched", "one command", "built in")


def catalog(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[WORDS...]", help="Words to search for. With none, every entry is listed."
        ),
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option(
            "--kind",
            metavar="KIND",
            help="Show only this kind, such as dataset, benchmark, content or tool.",
        ),
    ] = None,
    slot: Annotated[
        str | None,
        typer.Option(
            "--slot",
            metavar="SLOT",
            help="Show only what can serve as this kind of component: context, judge, detector or "
            "measure.",
        ),
    ] = None,
    only_open: Annotated[
        bool,
        typer.Option(
            "--open", help="Show only what anyone may download and use, commercially too."
        ),
    ] = False,
    connected: Annotated[
        bool,
        typer.Option(
            "--connected", help="Show only what Hornbook can fetch and use with one command."
        ),
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Search public data sets, benchmarks, standards and tools.

    Each comes with its licence, and with what Hornbook can do with it. No network is used.
    """
    from hornbook.resources.catalog import search_catalog

    query = " ".join(words or ())
    found = search_catalog(query, kind=kind, slot=slot, open=only_open, connected=connected)
    if as_json:
        say_json(found)
    elif not (count := len(found["entries"])):
        say("Nothing in the catalog matches. Try other words, or fewer filters.")
    else:
        for entry in found["entries"]:
            say("\n  ".join(_lines(entry)) + "\n")
        partly = " None has all of your words." if found["match"] == "most_words" else ""
        say(f"{count} {'entry' if count == 1 else 'entries'}.{partly}")
        say(
            "Being listed here is not an endorsement. Read a licence at its source before you "
            "rely on it."
        )


def _lines(entry: "CatalogEntry") -> list[str]:
    from hornbook.resources.catalog import is_open

    terms, connect = entry["license"], entry["connect"]
    kind = entry["kind"] + (", not yet released" if entry["status"] == "expected" else "")
    licenses = ", ".join(terms["spdx"]) or "none stated"
    unclear = " (unclear)" if terms.get("unclear") else ""
    access = [
        f"Access: {entry['access']}",
        "Open for any use" if is_open(entry) else "Not open for every use",
        f"Slots: {', '.join(entry['fits']['slots']) or 'none'}",
        *([f"Component: {entry['in_harness']}"] if entry["in_harness"] else []),
    ]
    level = ", ".join([_LEVELS[connect["level"]], *connect["as"]])
    return [
        f"{entry['name']} [{entry['id']}] ({kind}): {entry['summary']}",
        f"Licence: {licenses}{unclear}. {terms.get('note', '')}".rstrip(),
        ". ".join(access) + ".",
        f"Level {connect['level']} of 3 ({level}): {connect['command'] or connect['note']}",
        f"{entry['url']} (checked by {entry['verified_by']} on {entry['verified_at']})",
    ]
