"""The values at a route through a document, each with its path."""

from typing import TypeAlias

from hornbook_kernel.values import Value, as_list

Place: TypeAlias = tuple[str, Value]


def places(start: Place, route: str) -> list[Place]:
    """Follow keys joined by dots, where `key[]` is each item of a list.

    What is absent, null or of another shape is passed over.
    """
    found = [start]
    for part in route.split("."):
        key = part.removesuffix("[]")
        found = [
            (f"{path}.{key}", member)
            for path, value in found
            if isinstance(value, dict) and (member := value.get(key)) is not None
        ]
        if key != part:
            found = [
                (f"{path}[{index}]", item)
                for path, value in found
                for index, item in enumerate(as_list(value))
            ]
    return found
