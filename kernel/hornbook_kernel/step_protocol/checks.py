"""The checks of settings that several step types share (spec/step-settings.md).

Each check yields one message for each fault, naming the setting as the graph spells it.
Null means unset, and only `given` and `required` checks mind a setting that is unset.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Final, TypeGuard

from hornbook_kernel.step_protocol.manifest import Choice, Manifest, Number, Switch, Whole
from hornbook_kernel.values import (
    Map,
    Value,
    is_nullish,
    is_number,
    is_whole,
    to_list,
    to_number,
    to_string,
    truthy,
)

HANDLE: Final = "a lower-case letter, then up to 39 lower-case letters, digits, _ or -"

_HANDLE: Final = re.compile(r"[a-z][a-z0-9_-]{0,39}")
_IDENTIFIER: Final = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_LARGEST_WHOLE: Final = 2**53 - 1
_MOST_NAMES: Final = 5


def must(key: str, wanted: str) -> str:
    return f"`{key}` must be {wanted}."


def given(config: Map, key: str, why: str = "") -> Iterator[str]:
    if not truthy(config.get(key)):
        yield f"`{key}` is required{why and ' '}{why}."


def declared(manifest: Manifest, config: Map, *keys: str) -> Iterator[str]:
    """Check each of these settings against its options, bounds or kind in the manifest."""
    for key in keys:
        value = config.get(key)
        if value is None:
            continue
        match manifest.setting(key):
            case Choice(options=options):
                yield from one_of(key, value, options)
            case Whole(least=least, most=most):
                yield from whole(key, value, least, most or _LARGEST_WHOLE)
            case Number(least=least, most=most):
                if not (is_number(value) and least <= value <= (most or math.inf)):
                    yield must(key, f"a number from {least} to {most}")
            case Switch():
                if not isinstance(value, bool):
                    yield must(key, "true or false")
            case _:
                if not isinstance(value, str):
                    yield must(key, "text")


def one_of(key: str, value: Value, options: Sequence[str]) -> Iterator[str]:
    if value is not None and value not in options:
        yield must(key, f"one of {', '.join(options)}")


def whole(key: str, value: Value, least: float, most: float) -> Iterator[str]:
    if value is not None and not (is_whole(value) and least <= value <= most):
        yield must(key, f"a whole number from {least} to {most}")


def names(key: str, value: Value, least: int) -> Iterator[str]:
    """Check a required, short list of knowledge bases or agents."""
    if not (
        isinstance(value, list)
        and least <= len(value) <= _MOST_NAMES
        and all(isinstance(name, str) and name for name in value)
    ):
        yield must(key, f"a list of {least} to {_MOST_NAMES} names, none of them empty")


def is_handle(value: Value) -> TypeGuard[str]:
    """Say whether a value can name a route, a path or a tool."""
    return isinstance(value, str) and _HANDLE.fullmatch(value) is not None


def is_identifier(value: Value, longest: int) -> bool:
    """Say whether a value, as text, is a name that an expression can read."""
    name = "" if is_nullish(value) else to_string(value)
    return len(name) <= longest and _IDENTIFIER.fullmatch(name) is not None


def identifier(longest: int) -> str:
    """Describe what `is_identifier` accepts, for a message."""
    return f"up to {longest} letters, digits or _, not starting with a digit"


def whole_setting(config: Map, key: str, least: int, most: int, default: int) -> int:
    """Read a count for a run: rounded down and held to its bounds, or else the default."""
    value = config.get(key)
    number = math.nan if value is None else to_number(value)
    return min(max(math.floor(number), least), most) if math.isfinite(number) else default


def listed(value: Value) -> list[Value]:
    """Read a list for a run. Null and empty text hold no items, and any other lone value is one."""
    return [] if value == "" else to_list(value)
