"""One kind of value read as another, and the two equalities."""

import math
from collections.abc import Callable

from hornbook_kernel.values.json import json_text
from hornbook_kernel.values.kinds import MISSING, Value, is_nullish, is_number
from hornbook_kernel.values.numbers import number_text, text_number
from hornbook_kernel.values.size import size_of


def truthy(value: Value) -> bool:
    """Say whether a value is truthy (VAL-8).

    Every list and map is, even an empty one, and NaN is not.
    """
    if value is True or value is False:
        return value
    if isinstance(value, (list, dict)):
        return True
    return bool(value) and value == value


def to_number(value: Value) -> float:
    """NUM in the spec."""
    if isinstance(value, (int, float)):
        return float(value)
    if value is None:
        return 0.0
    if isinstance(value, (str, list)):
        return text_number(to_string(value))
    return math.nan


def to_string(value: Value) -> str:
    """STR in the spec: how operators read a value as text."""
    if isinstance(value, list):
        size_of(value)
    return _string(value)


def to_text(value: Value) -> str:
    """TEXT in the spec: how functions and templates read a value as text."""
    if isinstance(value, str):
        return value
    if isinstance(value, (list, dict)):
        size_of(value)
        return json_text(value)
    return "" if is_nullish(value) else _string(value)


def to_list(value: Value) -> list[Value]:
    """LIST in the spec."""
    if isinstance(value, list):
        return value
    return [] if is_nullish(value) else [value]


def strictly_equal(left: Value, right: Value) -> bool:
    """`===`: the same kind and value. Lists and maps are equal only to themselves."""
    if is_number(left):
        return is_number(right) and left == right
    if isinstance(left, str):
        return left == right
    return left is right


def loosely_equal(left: Value, right: Value, string: Callable[[Value], str] = to_string) -> bool:
    """`==`: text compares as text, and anything else as a number. `string` gives STR."""
    if is_nullish(left) or is_nullish(right):
        return is_nullish(left) and is_nullish(right)
    if isinstance(left, (list, dict)) and isinstance(right, (list, dict)):
        return left is right
    if isinstance(left, (str, list, dict)):
        left = string(left)
    if isinstance(right, (str, list, dict)):
        right = string(right)
    if isinstance(left, str) and isinstance(right, str):
        return left == right
    return to_number(left) == to_number(right)


def _string(value: Value) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list):
        items = []
        for item in value:
            items.append("" if is_nullish(item) else _string(item))
        return ",".join(items)
    if isinstance(value, dict):
        return "[object Object]"
    if value is MISSING:
        return "undefined"
    return "null" if value is None else number_text(value)
