"""`hornbook misconceptions`: find those that go with a goal, and add some to teaching settings."""

from typing import Annotated, Any, Final

import typer

from hornbook._cli import json_files, options
from hornbook._cli.printing import complain, say, say_json
from hornbook._cli.settings_files import settings_in
from hornbook_kernel.errors import bad_request

_ONLY_THE_STARTER_SET: Final = (
    "Only the starter set was searched. For Eedi's 8,117 misconceptions, run "
    "`hornbook resources get eedi-misconceptions-graph`."
)


def misconceptions(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="WORDS...", help="The skill, goal or standard to search for, in words."
        ),
    ],
    pick: Annotated[
        list[int] | None,
        typer.Option(
            metavar="N",
            help="Put the misconception with this number into teaching settings. Repeatable.",
        ),
    ] = None,
    out: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Add the misconceptions that you picked to the teaching settings in this file.",
        ),
    ] = None,
    folder: options.ResourcesDir = None,
    as_json: options.AsJson = False,
) -> None:
    """Find the misconceptions in mathematics that go with a skill.

    It searches Eedi's graph once that is fetched, and until then a small model-written set. No
    network is used.
    """
    from hornbook._api.misconceptions.graphs import eedi_copy, find_by_ids, find_misconceptions
    from hornbook.resources.connectors.eedi_misconceptions_graph import described

    if out is not None and not pick:
        raise bad_request("--out needs --pick, with the number of a misconception to add.")
    found = find_misconceptions(" ".join(words), folder=folder)
    if pick:
        _add(find_by_ids(_picked(found, pick), folder), out, as_json)
    elif as_json:
        say_json(found)
    else:
        say("\n".join(described(found)))
        copy = eedi_copy(folder)
        if remark := copy.caveat if copy else _ONLY_THE_STARTER_SET:
            complain(remark)


def _picked(found: dict[str, Any], numbers: list[int]) -> list[str]:
    ids = [one["id"] for construct in found["data"] for one in construct["misconceptions"]]
    for number in numbers:
        if not 1 <= number <= len(ids):
            raise bad_request(f"There is no number {number}: this search finds {len(ids)}.")
    return [ids[number - 1] for number in numbers]


def _add(picked: list[dict[str, Any]], out: str | None, as_json: bool) -> None:
    """Whatever else the file holds is kept as it was written."""
    from hornbook_kernel.teaching.curriculum import MOST_MISCONCEPTIONS
    from hornbook_kernel.values import as_map, as_text

    settings = settings_in(out)
    if not isinstance(listed := settings.get("misconceptions") or [], list):
        raise bad_request(f"{out}: `misconceptions` must be a list. Nothing was changed.")
    for one in picked:
        if one["id"] not in [as_text(as_map(each).get("id")).lower() for each in listed]:
            listed.append(one)
    if len(listed) > MOST_MISCONCEPTIONS:
        raise bad_request(
            f"That would make {len(listed)} misconceptions, and settings hold "
            f"{MOST_MISCONCEPTIONS} at most. Nothing was changed."
        )
    if out is not None:
        json_files.write_json(out, settings | {"misconceptions": listed})
    if out is None or as_json:
        say_json({"misconceptions": listed})
    else:
        say(f"Saved {out}. Its misconceptions are now:")
        say("\n".join(f"  - {as_text(as_map(each).get('description'))}" for each in listed))
