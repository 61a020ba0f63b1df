"""Telling, without a copy, whether data is just what a JSON parser gives."""

import math
from typing import Any, Final, TypeGuard

from hornbook_kernel.limits import NESTING
from hornbook_kernel.values import Value

_PLAIN_TYPES: Final = frozenset({dict, list, str, int, float, bool, type(None)})
_NUMBER_TYPES: Final = frozenset({int, float})
_CONTAINER_TYPES: Final = frozenset({dict, list})


def is_plain(data: object) -> TypeGuard[Value]:
    """Whether data has only JSON's types, text keys and finite numbers, within the nesting limit.

    `jsonschema-rs` is given no other data, since it treats other values in its own way.
    """
    level: list[Any] = [data]
    for _ in range(NESTING + 1):
        types = set(map(type, level))
        if not types <= _PLAIN_TYPES or (types & _NUMBER_TYPES and not _all_finite(level)):
            return False
        if types.isdisjoint(_CONTAINER_TYPES):
            return True
        # By identity, so that data which holds itself does not double at every level.
        containers = {id(item): item for item in level if type(item) in _CONTAINER_TYPES}
        maps = [item for item in containers.values() if type(item) is dict]
        if any(type(key) is not str for key in set().union(*maps)):
            return False
        level = []
        for item in containers.values():
            level += item.values() if type(item) is dict else item
    return False


def _all_finite(items: list[Any]) -> bool:
    try:
        return all(map(math.isfinite, [item for item in items if type(item) in _NUMBER_TYPES]))
    except OverflowError:
        return False
