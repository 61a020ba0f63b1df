"""Filtering the catalog, and ranking it by a query's words."""

from collections.abc import Sequence
from typing import Any, Final

from hornbook.resources.catalog.listing import KINDS, SLOTS, CatalogEntry, entries
from hornbook_kernel.errors import bad_request
from hornbook_kernel.misconceptions.terms import NO_TERMS, search_terms

_CONNECTED: Final = 2
_OPEN_LICENSES: Final = {
    *("MIT", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "CC0-1.0"),
    *("CC-BY-4.0", "CC-BY-SA-4.0", "ODC-By-1.0", "LicenseRef-Public-Domain"),
}


def search_catalog(
    query: str = "",
    *,
    kind: str | None = None,
    slot: str | None = None,
    open: bool = False,
    connected: bool = False,
) -> dict[str, Any]:
    """Search the catalog of public data sets, benchmarks, standards and tools.

    The catalog ships with Hornbook, so no network is used. `open` keeps only what anyone may
    download and use, commercially too. `connected` keeps only what Hornbook can fetch and use with
    one command. The result is `{match, entries}`. `match` is `all` if there is no query,
    `every_word` if some entries have all its words, and otherwise `most_words`.
    """
    if not isinstance(query, str):
        raise bad_request(f"`query` must be text, not {type(query).__name__}.")
    _require_known("kind", kind, KINDS)
    _require_known("slot", slot, SLOTS)
    kept = [
        entry
        for entry in entries()
        if kind in (None, entry["kind"])
        and slot in (None, *entry["fits"]["slots"])
        and (not open or is_open(entry))
        and (not connected or entry["connect"]["level"] >= _CONNECTED)
    ]
    return _ranked(kept, query) if query.strip() else {"match": "all", "entries": kept}


def is_open(entry: CatalogEntry) -> bool:
    """Whether anyone may download all of it and use it, commercially too."""
    licenses = set(entry["license"]["spdx"])
    is_clear = bool(licenses) and not entry["license"].keys() & {"unclear", "terms"}
    return entry["access"] == "open download" and is_clear and licenses <= _OPEN_LICENSES


def _require_known(name: str, given: str | None, known: Sequence[str]) -> None:
    if given is not None and given not in known:
        raise bad_request(f"There is no {name} {given!r}. The {name}s are {', '.join(known)}.")


def _ranked(kept: list[CatalogEntry], query: str) -> dict[str, Any]:
    if not (wanted := set(search_terms(query))):
        raise bad_request(NO_TERMS)
    scored = [(len(wanted.intersection(_terms(entry))), entry) for entry in kept]
    is_whole = any(score == len(wanted) for score, _ in scored)
    least = len(wanted) if is_whole else 1
    scored.sort(key=lambda pair: (-pair[0], -min(pair[1]["connect"]["level"], _CONNECTED)))
    return {
        "match": "every_word" if is_whole else "most_words",
        "entries": [entry for score, entry in scored if score >= least],
    }


def _terms(entry: CatalogEntry) -> tuple[str, ...]:
    texts = [
        *(entry["id"], entry["name"], entry["kind"], entry["summary"], entry["grades"]),
        *(*entry["subjects"], *entry["made_by"], *entry["formats"], *entry["connect"]["as"]),
        *(*entry["fits"]["slots"], entry["fits"]["how"], entry["in_harness"] or ""),
    ]
    return search_terms(" ".join(texts))
