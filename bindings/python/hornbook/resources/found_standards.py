"""Standards or skills that a search found, each ready to be `standard` in teaching settings."""

from collections.abc import Mapping, Sequence
from typing import Any

from hornbook.resources.connector import invalid_option
from hornbook.resources.products import Lookup


def found_lookup(match: str, hits: Sequence[Mapping[str, Any]], *, by_code: bool) -> Lookup:
    """A line for each. Found by its code, the first also makes teaching settings."""
    if by_code and not hits:
        raise invalid_option("Nothing in this copy has that --code. Search by words to find it.")
    lines = [_line(hit) for hit in hits] or ["Nothing matches. Try fewer or other words."]
    if hits and match == "most_words":
        lines.append("None has every word. These have the most.")
    teaching = {"standard": hits[0]} if by_code else None
    return Lookup({"match": match, "found": list(hits)}, lines, teaching)


def _line(hit: Mapping[str, Any]) -> str:
    grades = ", ".join(hit.get("grades", ()))
    about = (hit.get("jurisdiction"), hit.get("subject"), grades and f"grade {grades}")
    description = " ".join(hit["description"].split())
    return f"{hit['code'] or hit['uuid']} ({'; '.join(filter(None, about))}): {description}"
