"""The catalog of public goods for AI in schools, and its search (docs/catalog.md)."""

from hornbook.resources.catalog.listing import KINDS, SLOTS, Connect, Entry, License, entries, entry
from hornbook.resources.catalog.search import is_open, search_catalog

__all__ = [
    "KINDS",
    "SLOTS",
    "Connect",
    "Entry",
    "License",
    "entries",
    "entry",
    "is_open",
    "search_catalog",
]
