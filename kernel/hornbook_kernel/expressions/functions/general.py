"""Functions that take several kinds of value, those on maps, and the time."""

import math

from hornbook_kernel.expressions.environment import ITEM_WORK, Environment
from hornbook_kernel.expressions.functions.numbers import truncated
from hornbook_kernel.expressions.operators import identical
from hornbook_kernel.values import (
    Map,
    Sealed,
    Value,
    as_map,
    from_units,
    in_key_order,
    is_nullish,
    iso_time,
    length,
    trim,
)


def size(env: Environment, value: Value) -> int:
    return len(value) if isinstance(value, (list, dict)) else length(env.text(value))


def default(_: Environment, value: Value, fallback: Value) -> Value:
    return fallback if is_nullish(value) or value == "" else value


def empty(env: Environment, value: Value) -> bool:
    return not (value if isinstance(value, (list, dict)) else trim(env.text(value)))


def contains(env: Environment, whole: Value, sought: Value) -> bool:
    if not isinstance(whole, list):
        return env.units(env.text(sought).lower()) in env.units(env.text(whole).lower())
    if _is_nan(sought):
        return any(map(_is_nan, env.items(whole)))
    return any(identical(env, item, sought) for item in env.items(whole))


def part(env: Environment, value: Value, start: Value, end: Value) -> Value:
    whole = value if isinstance(value, list) else env.units(env.text(value))

    def position(bound: Value) -> int:
        return int(max(-len(whole), min(truncated(env, bound), len(whole))))

    cut = whole[position(start) : None if is_nullish(end) else position(end)]
    return from_units(cut) if isinstance(cut, str) else env.items(cut)


def keys(env: Environment, value: Value) -> Value:
    return env.items(list(as_map(value)))


def merge(env: Environment, left: Value, right: Value) -> Map:
    """Merge two maps. A sealed key is carried over or replaced like any other, and stays sealed."""
    shown: Map = {}
    hidden: Map = {}
    for entries in (as_map(left), as_map(right)):
        env.work.spend(ITEM_WORK * len(entries) + sum(map(len, entries)))
        shown |= entries
        hidden = {key: value for key, value in hidden.items() if key not in entries}
        if isinstance(entries, Sealed):
            hidden |= entries.hidden
    for key in ("__proto__", *hidden):
        shown.pop(key, None)
    return Sealed(in_key_order(shown), hidden) if hidden else in_key_order(shown)


def now(env: Environment) -> str:
    return iso_time(env.now)


def _is_nan(value: Value) -> bool:
    return isinstance(value, float) and math.isnan(value)
