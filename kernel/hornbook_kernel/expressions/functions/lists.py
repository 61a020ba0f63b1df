"""Functions that make a list or take from one."""

import math
from itertools import islice
from typing import Final

from hornbook_kernel.expressions.environment import ITEM_WORK, Environment
from hornbook_kernel.expressions.functions.numbers import truncated
from hornbook_kernel.values import MISSING, Value, from_units, is_nullish, kind_of, to_list, trim

_MOST_ITEMS: Final = 1000
"""Where the functions that can grow a list cut it short."""


def first(_: Environment, value: Value) -> Value:
    items = to_list(value)
    return items[0] if items else MISSING


def last(_: Environment, value: Value) -> Value:
    items = to_list(value)
    return items[-1] if items else MISSING


def append(env: Environment, items: Value, item: Value) -> Value:
    return env.items([*to_list(items)[1 - _MOST_ITEMS :], item])


def concat(env: Environment, left: Value, right: Value) -> Value:
    head = to_list(left)[:_MOST_ITEMS]
    return env.items(head + to_list(right)[: _MOST_ITEMS - len(head)])


def reverse(env: Environment, items: Value) -> Value:
    return env.items(items)[::-1]


def compact(env: Environment, items: Value) -> Value:
    return [
        item for item in env.items(items) if not (is_nullish(item) or item is False or item == "")
    ]


def unique(env: Environment, items: Value) -> Value:
    firsts: dict[tuple[str, str], Value] = {}
    for item in env.items(items):
        firsts.setdefault((kind_of(item), env.text(item)), item)
    return list(firsts.values())


def numbers(env: Environment, start: Value, end: Value) -> Value:
    origin = truncated(env, start)
    distance = truncated(env, end) - origin
    if math.isnan(distance):
        return []
    count = int(min(abs(distance) + 1, _MOST_ITEMS))
    step = -1 if distance < 0 else 1
    return env.items([origin + step * index for index in range(count)])


def split(env: Environment, value: Value, separator: Value) -> Value:
    units = env.units(env.text(value))
    mark = "," if separator is MISSING else env.units(env.text(separator))
    env.work.spend(ITEM_WORK * units.count(mark))
    parts = filter(None, map(trim, units.split(mark) if mark else units))
    return [from_units(part) for part in islice(parts, _MOST_ITEMS)]
