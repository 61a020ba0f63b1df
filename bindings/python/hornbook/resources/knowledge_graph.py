"""The two files of the Learning Commons Knowledge Graph, about 1 GB together, a line at a time."""

from collections.abc import Iterator
from typing import Any, Final

from hornbook.resources.connector import Source
from hornbook.resources.tables import json_lines

_EXPORTS: Final = "https://cdn.learningcommons.org/knowledge-graph/v1.16.0/exports"


def nodes(source: Source) -> Iterator[dict[str, Any]]:
    """Each is `{identifier, labels, properties}`. Every property is text."""
    return _lines(source, "nodes.jsonl")


def edges(source: Source) -> Iterator[dict[str, Any]]:
    """Each is `{label, source_identifier, target_identifier, properties}`."""
    return _lines(source, "relationships.jsonl")


def _lines(source: Source, name: str) -> Iterator[dict[str, Any]]:
    with source.open(f"{_EXPORTS}/{name}") as file:
        yield from json_lines(file)
