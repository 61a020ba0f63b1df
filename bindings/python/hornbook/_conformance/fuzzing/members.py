"""The members of a JSON value: where each is, what sort of place that is, and replacing one."""

from typing import Final, NamedTuple, TypeAlias

from hornbook._conformance.cases import Route
from hornbook_kernel.values import MISSING, Value

Field: TypeAlias = str
"""A sort of place, which many inputs share: `.graph.nodes[llm].config.model`."""

_TELLING_KEYS: Final = ("type", "kind", "role")
"""What an item of a list holds depends on one of these."""


class Member(NamedTuple):
    route: Route
    field: Field
    value: Value


def members(value: Value) -> list[Member]:
    """Every member at any depth, outer ones first."""
    found = [Member((), "", value)]
    for route, field, holder in found:
        if isinstance(holder, dict):
            found += [Member((*route, k), f"{field}.{k}", v) for k, v in holder.items()]
        elif isinstance(holder, list):
            found += [Member((*route, i), f"{field}[{_sort(v)}]", v) for i, v in enumerate(holder)]
    return found[1:]


def replace_at(value: Value, route: Route, new: Value) -> Value:
    """A copy with another value at the route, or none there if that is `MISSING`."""
    if not route:
        return new
    key, rest = route[0], route[1:]
    if isinstance(value, dict) and isinstance(key, str):
        entries = value | {key: replace_at(value[key], rest, new)}
        return {name: member for name, member in entries.items() if member is not MISSING}
    if isinstance(value, list) and isinstance(key, int):
        items = [*value[:key], replace_at(value[key], rest, new), *value[key + 1 :]]
        return [item for item in items if item is not MISSING]
    return value


def _sort(item: Value) -> str:
    told = (item.get(key) for key in _TELLING_KEYS) if isinstance(item, dict) else ()
    return next((name for name in told if isinstance(name, str)), "")
