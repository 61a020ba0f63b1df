"""Functions that look at a field of each item in a list."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from itertools import compress

from hornbook_kernel.expressions.collation import collation_key
from hornbook_kernel.expressions.environment import ITEM_WORK, Environment
from hornbook_kernel.expressions.reading import read_fields
from hornbook_kernel.values import MISSING, Value, is_nullish, is_number, to_list, truthy


def pluck(env: Environment, value: Value, name: Value) -> list[Value]:
    items, path = to_list(value), env.text(name)
    env.work.spend((len(items) + 1) * (len(path) + ITEM_WORK * (path.count(".") + 1)))
    return read_fields(items, path.split("."))


def count(env: Environment, items: Value, *test: Value) -> int:
    return sum(_matches(env, items, *test)) if test else len(to_list(items))


def where(env: Environment, items: Value, *test: Value) -> list[Value]:
    matches = _matches(env, items, *test)
    return list(compress(to_list(items), matches))


def without(env: Environment, items: Value, *test: Value) -> list[Value]:
    matches = _matches(env, items, *test)
    return [item for item, match in zip(to_list(items), matches, strict=True) if not match]


def find(env: Environment, items: Value, *test: Value) -> Value:
    matches = _matches(env, items, *test)
    return to_list(items)[matches.index(True)] if True in matches else MISSING


def total(env: Environment, items: Value, name: Value) -> float:
    result = 0.0
    for term in map(env.number, _items_or_fields(env, items, name)):
        if not math.isnan(term):
            result += term
    return result


def sort(env: Environment, value: Value, name: Value) -> list[Value]:
    items = env.items(value)
    present: list[Value] = [item for item in items if item is not MISSING]
    order = _sorted_positions(env, _items_or_fields(env, present, name))
    return [present[position] for position in order] + [MISSING] * (len(items) - len(present))


def _items_or_fields(env: Environment, items: Value, name: Value) -> list[Value]:
    return env.items(items) if is_nullish(name) else pluck(env, items, name)


def _matches(env: Environment, items: Value, name: Value, *wanted: Value) -> list[bool]:
    """Whether each item's field is the wanted value, or is true when none was written."""
    fields = pluck(env, items, name)
    if not wanted:
        return list(map(truthy, fields))
    sought, scalars = wanted[0], (str, int, float)
    if not isinstance(sought, scalars) or {type(sought), *map(type, fields)} == {bool}:
        return [field is sought for field in fields]
    text = env.text(sought)
    return [isinstance(field, scalars) and env.text(field) == text for field in fields]


def _sorted_positions(env: Environment, keys: list[Value]) -> list[int]:
    positions = range(len(keys))
    numbers = [key for key in keys if is_number(key)]
    if len(numbers) == len(keys) and not any(map(math.isnan, numbers)):
        return sorted(positions, key=numbers.__getitem__)
    texts = [env.text(key) for key in keys]
    env.work.spend(ITEM_WORK * (len(texts) + sum(map(len, texts))))
    collated = list(map(collation_key, texts))
    if len(numbers) < 2:
        return sorted(positions, key=collated.__getitem__)
    # Numbers among other keys may have no consistent order, so the algorithm is spelled
    # out: what `sorted` makes of such keys differs between versions of Python.
    env.work.spend(ITEM_WORK * len(keys) * len(keys).bit_length())
    mixed = list(map(_MixedKey, keys, collated))
    order: list[int] = []
    for position in positions:
        order.insert(bisect_right(order, mixed[position], key=mixed.__getitem__), position)
    return order


@dataclass(slots=True)
class _MixedKey:
    value: Value
    collated: tuple[str, ...]

    def __lt__(self, other: "_MixedKey") -> bool:
        if is_number(self.value) and is_number(other.value):
            return self.value < other.value
        return self.collated < other.collated
