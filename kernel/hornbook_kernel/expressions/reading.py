"""Reading a part of a value. A read that finds nothing gives missing, and never fails."""

import re
from typing import Final

from hornbook_kernel.expressions.environment import Environment
from hornbook_kernel.values import MISSING, Sealed, Value, is_number, is_whole, number_text

_POSITION: Final = re.compile("0|[1-9][0-9]{0,14}")


def read_named(env: Environment, base: Value, key: str) -> Value:
    """Read a key that the source spells out. Only such a read can see a sealed key."""
    if isinstance(base, Sealed) and key in base.hidden:
        env.has_read_key = True
        return base.hidden[key]
    return _read_key(env, base, key)


def read_computed(env: Environment, base: Value, index: Value) -> Value:
    if isinstance(index, str):
        return _read_key(env, base, env.text(index))
    if isinstance(base, dict) and is_number(index):
        return base.get(number_text(index), MISSING)
    if isinstance(base, (list, str)) and is_whole(index):
        return _at(env.units(base) if isinstance(base, str) else base, int(index))
    return MISSING


def read_fields(items: list[Value], keys: list[str]) -> list[Value]:
    """Follow the keys from each item through maps and lists, but not into text."""
    for key in keys:
        items = [
            item.get(key, MISSING)
            if isinstance(item, dict)
            else (_of_sequence(item, key) if isinstance(item, list) else MISSING)
            for item in items
        ]
    return items


def _read_key(env: Environment, base: Value, key: str) -> Value:
    if isinstance(base, dict):
        return base.get(key, MISSING)
    if isinstance(base, (list, str)):
        return _of_sequence(env.units(base) if isinstance(base, str) else base, key)
    return MISSING


def _of_sequence(sequence: list[Value] | str, key: str) -> Value:
    if key == "length":
        return len(sequence)
    return _at(sequence, int(key)) if _POSITION.fullmatch(key) else MISSING


def _at(sequence: list[Value] | str, position: int) -> Value:
    return sequence[position] if -len(sequence) <= position < len(sequence) else MISSING
