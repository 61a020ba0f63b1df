"""Finding a resource's connector: a module in `connectors/`, or another package's entry point."""

import logging
import re
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Final

from hornbook.resources.catalog import CatalogEntry, entries, entry
from hornbook.resources.connector import About, Connector
from hornbook.resources.copies import Folder, find_copy
from hornbook_kernel.errors import HornbookError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

_ID: Final = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")


@dataclass(frozen=True)
class Resource:
    connector: Connector
    about: About


def find_resource(resource: str) -> Resource:
    """Raises `unknown_resource`, `no_connector` or `connector_broken`."""
    if not _is_ours(resource) and (point := _entry_points().get(resource)):
        return _loaded(point)
    listed = entry(resource)
    if not _is_ours(resource):
        connect = listed["connect"]
        is_built_in = connect["command"] is not None
        why = f"It is built in: `{connect['command']}`." if is_built_in else connect["note"]
        raise HornbookError("no_connector", f"{listed['name']} has no connector. {why}", 404)
    return Resource(import_module(_module(resource)).CONNECTOR, _about(listed))


def list_resources(
    *, folder: Folder | None = None, connected: bool = False
) -> list[dict[str, Any]]:
    """List the resources in the catalog and those that other packages add. Nothing is fetched.

    Each entry says when it was fetched into `folder`, if it was. `connected` keeps only those that
    Hornbook can fetch and use with one command.
    """
    found = {one["id"]: (one["connect"]["level"], _about(one)) for one in entries()}
    for resource, point in _entry_points().items():
        try:
            if not _is_ours(resource):
                other = _loaded(point)
                found[resource] = (2 if other.connector.use else 1, other.about)
        except HornbookError as error:
            logging.getLogger("hornbook").warning("%s", error)
    return [
        {
            "id": resource,
            "name": about.name,
            "level": level,
            "as": list(about.serves),
            "command": about.command,
            "note": about.shows,
            "license": about.license,
            "fetched_at": copy.fetched_at if (copy := find_copy(resource, folder)) else None,
        }
        for resource, (level, about) in found.items()
        if level >= 2 or not connected
    ]


def _about(listed: CatalogEntry) -> About:
    connect = listed["connect"]
    return About(
        name=listed["name"],
        url=listed["url"],
        license=connect.get("license", listed["license"]),
        cite=listed["cite"],
        shows=connect["note"],
        serves=connect["as"],
        command=connect["command"],
    )


def _module(resource: str) -> str:
    return f"hornbook.resources.connectors.{resource.replace('-', '_')}"


def _is_ours(resource: str) -> bool:
    return bool(_ID.fullmatch(resource) and find_spec(_module(resource)))


def _entry_points() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group="hornbook.connectors")}


def _loaded(point: "EntryPoint") -> Resource:
    def broken(fault: str) -> HornbookError:
        message = f"The connector `{point.name}` ({point.value}) cannot be used: {fault}."
        return HornbookError("connector_broken", message, 500)

    try:
        connector = point.load()
    except Exception as error:
        raise broken(f"loading it raised {error!r}") from None
    if not isinstance(connector, Connector) or connector.about is None:
        raise broken("it must be a `Connector` that has an `about`")
    if connector.id != point.name or not _ID.fullmatch(point.name):
        raise broken("its name must be its `id`: small letters and digits, joined by hyphens")
    return Resource(connector, connector.about)
