"""Reading one value within its bounds (TEACH-1). Nothing here refuses: it cuts or drops."""

import re
from collections.abc import Collection
from typing import Final

from hornbook_kernel.values.kinds import Map, Value, as_list, as_map, as_text, is_whole
from hornbook_kernel.values.text import cut, spaced, trim

_UUID: Final = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def text(value: Value, most: int) -> str:
    return cut(trim(as_text(value).replace("\r\n", "\n").replace("\r", "\n")), most)


def line(value: Value, most: int) -> str:
    return spaced(text(value, most))


def optional_text(holder: Map, key: str) -> str | None:
    """Give a field's text, or None when it is empty or of another kind."""
    return as_text(holder.get(key)) or None


def uuid(value: Value) -> str:
    """Give a UUID in lower case, or empty text if the value is not one."""
    lowered = as_text(value).lower()
    return lowered if _UUID.fullmatch(lowered) else ""


def whole(value: Value, least: int, most: int) -> int | None:
    return int(value) if is_whole(value) and least <= value <= most else None


def one_of(value: Value, choices: Collection[str]) -> str | None:
    return value if isinstance(value, str) and value in choices else None


def first_maps(value: Value, most: int) -> list[Map]:
    """A list's first items, each as a map. An item of another kind still uses up a place."""
    return [as_map(item) for item in as_list(value)[:most]]


def filled(entries: Map) -> Map:
    """Keep only the entries that hold something."""
    return {key: value for key, value in entries.items() if value}
