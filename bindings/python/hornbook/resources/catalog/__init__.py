"""The catalog of public goods for AI in schools, and its search (docs/researchers/catalog.md)."""

from hornbook.resources.catalog.listing import (
    KINDS,
    SLOTS,
    CatalogEntry,
    Connect,
    License,
    entries,
    entry,
)
from hornbook.resources.catalog.search import is_open, search_catalog

__all__ = [
    "KINDS",
    "SLOTS",
    "CatalogEntry",
    "Connect",
    "License",
    "entries",
    "entry",
    "is_open",
    "search_catalog",
]
