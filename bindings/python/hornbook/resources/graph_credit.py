"""The credit that a node of the Knowledge Graph carries, under the kernel's names (MISC-4)."""

from collections.abc import Mapping
from typing import Final

_PROPERTIES: Final = {
    "author": "author",
    "license": "license",
    "attribution": "attributionStatement",
    "modified": "dateModified",
}


def credit_in(properties: Mapping[str, str]) -> dict[str, str]:
    """Only the parts that the node has."""
    return {part: properties[name] for part, name in _PROPERTIES.items() if properties.get(name)}
