"""What an expression runs against: its names, the time, and the work it may still do.

Operators and functions convert and join values only through the methods here, which pay
for the work and hold the result to its limit. The prices make a unit of work take about
the same time whatever it is spent on.
"""

from collections.abc import Mapping
from typing import Final

from hornbook_kernel.limits import VALUE_OVERHEAD, VALUE_SIZE, Work
from hornbook_kernel.values import (
    Value,
    from_units,
    is_number,
    json_text,
    length,
    number_text,
    size_of,
    to_list,
    to_number,
    to_string,
    to_text,
    to_units,
)
from hornbook_kernel.values.size import too_large

ITEM_WORK: Final = 64
"""Visiting one item of a list or one entry of a map, or writing out one number."""

CHARACTER_WORK: Final = 32
"""Evaluating one character of an expression."""

_SCAN_WORK: Final = 4
"""One unit of a list's or map's size, or one character of text beyond ASCII. ASCII costs 1."""

_LONGEST_TEXT: Final = VALUE_SIZE - VALUE_OVERHEAD


class Environment:
    __slots__ = ("has_read_key", "names", "now", "work")

    def __init__(self, names: Mapping[str, Value], now: int, work: Work) -> None:
        self.names = names
        self.now = now
        self.work = work
        self.has_read_key = False
        """Whether an expression has read a sealed answer key."""

    def text(self, value: Value) -> str:
        """Read a value as TEXT (VAL-12)."""
        if isinstance(value, str):
            self.work.spend(len(value) if value.isascii() else _SCAN_WORK * len(value))
            return value
        if isinstance(value, (list, dict)):
            self.measure(value)
            return self.built(json_text(value))
        self.work.spend(ITEM_WORK)
        return number_text(value) if is_number(value) else to_text(value)

    def string(self, value: Value) -> str:
        """Read a value as STR (VAL-11)."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, list):
            self.measure(value)
            return self.built(to_string(value))
        return to_string(value)

    def number(self, value: Value) -> float:
        """Read a value as NUM (VAL-9)."""
        if isinstance(value, (int, float)):
            return float(value)
        return to_number(self.string(value) if isinstance(value, (str, list)) else value)

    def items(self, value: Value) -> list[Value]:
        """Read a value as LIST (VAL-15), and pay for a visit to each item."""
        items = to_list(value)
        self.work.spend(ITEM_WORK * len(items))
        return items

    def units(self, text: str) -> str:
        """The text with one code point for each unit."""
        if text.isascii():
            return text
        self.work.spend(_SCAN_WORK * len(text) + ITEM_WORK * (length(text) - len(text)))
        return to_units(text)

    def joined(self, parts: list[str], separator: str = "") -> str:
        """The parts as one text, refused before it is built if it would be too long."""
        if sum(map(len, parts)) + len(separator) * (len(parts) - 1) > _LONGEST_TEXT:
            raise too_large()
        text = separator.join(parts)
        return self.text(text) if text.isascii() else from_units(self.built(text))

    def built(self, text: str) -> str:
        """Pay for a text that was just built, and refuse it if it is too long."""
        if 2 * len(text) > _LONGEST_TEXT and length(text) > _LONGEST_TEXT:
            raise too_large()
        return self.text(text)

    def measure(self, value: Value) -> None:
        """Hold a list or map to the limits on size and nesting."""
        self.work.spend(_SCAN_WORK * size_of(value))
