"""The entries: their shape, and reading them. Adding one is adding a file to `entries/`."""

import json
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import Final, NotRequired, TypedDict

from hornbook_kernel.errors import HornbookError

KINDS: Final = (
    *("knowledge-graph", "standards", "content", "dataset", "benchmark"),
    *("evaluator", "model", "tool", "learning-data-repository"),
)
"""In the catalog's order."""
SLOTS: Final = ("context", "step", "detector", "judge", "simulated-learner", "measure")


class License(TypedDict):
    spdx: list[str]
    note: NotRequired[str]
    unclear: NotRequired[bool]
    terms: NotRequired[str]
    source: str


class Fit(TypedDict):
    slots: list[str]
    how: str


Connect = TypedDict(
    "Connect",
    {
        "level": int,
        "as": list[str],
        "command": str | None,
        "note": str,
        "license": NotRequired[License],
    },
)


class CatalogEntry(TypedDict):
    """`schemas/catalog-entry.schema.json` describes each field."""

    id: str
    name: str
    kind: str
    summary: str
    subjects: list[str]
    grades: str
    url: str
    repository: str | None
    license: License
    access: str
    access_note: NotRequired[str]
    formats: list[str]
    made_by: list[str]
    cite: str
    status: str
    expected: NotRequired[str]
    fits: Fit
    in_harness: str | None
    connect: Connect
    verified_at: str
    verified_by: str


def entries() -> list[CatalogEntry]:
    """By kind, and then by name. The caller may change them."""
    found: list[CatalogEntry] = [json.loads(content) for content in _files()]
    return sorted(found, key=lambda one: (KINDS.index(one["kind"]), one["name"].casefold()))


def entry(identifier: str) -> CatalogEntry:
    """Raises `unknown_resource`."""
    by_id = {one["id"]: one for one in entries()}
    if identifier in by_id:
        return by_id[identifier]
    typed = identifier.lower()
    near = [name for name in by_id if name.startswith(typed)] or get_close_matches(typed, by_id)
    hint = f" Did you mean {' or '.join(near[:3])}?" if typed and near else ""
    message = f"The catalog has no {identifier!r}.{hint} `hornbook resources list` gives every id."
    raise HornbookError("unknown_resource", message, 404)


@cache
def _files() -> tuple[bytes, ...]:
    folder = files(__package__) / "entries"
    return tuple(file.read_bytes() for file in folder.iterdir() if file.name.endswith(".json"))
