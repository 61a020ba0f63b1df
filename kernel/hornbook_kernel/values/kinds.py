"""The seven kinds of value, the order of a map's keys, and the sealed context."""

from enum import Enum
from typing import Final, Literal, TypeAlias, TypeGuard


class Missing(Enum):
    """The kind of `MISSING`: what a failed read gives. It is not null."""

    MISSING = "missing"

    def __bool__(self) -> Literal[False]:
        return False

    def __repr__(self) -> str:
        return "MISSING"


MISSING: Final = Missing.MISSING

# An int stands for the double of the same value, and is never above 2**53 in size.
Value: TypeAlias = Missing | bool | int | float | str | list["Value"] | dict[str, "Value"] | None
Map: TypeAlias = dict[str, Value]

_OWN_KEYS: Final = ("answer_key", "answer_accepts")
_SEALED_KEYS: Final = (*_OWN_KEYS, "other_answer_keys")
_LARGEST_INDEX: Final = 2**32 - 2
_AFTER_THE_DIGITS: Final = ":"


class Sealed(dict[str, Value]):
    """A context whose answer key is not among its entries.

    Whatever lists, copies or writes out the map therefore leaves the key out, with no
    code of its own. Only a read that names the key looks in `hidden`.
    """

    __slots__ = ("hidden",)

    def __init__(self, shown: Map, hidden: Map) -> None:
        super().__init__(shown)
        self.hidden = hidden

    @property
    def own_keys(self) -> list[Value]:
        """What is hidden about the open question, without the keys of the others."""
        return [self.hidden[name] for name in _OWN_KEYS if name in self.hidden]


def seal(context: Value) -> Value:
    """The context with its answer key hidden. Anything but a map is left as it is."""
    if not isinstance(context, dict) or isinstance(context, Sealed):
        return context
    return Sealed(
        {key: value for key, value in context.items() if key not in _SEALED_KEYS},
        {key: context[key] for key in _SEALED_KEYS if key in context},
    )


def is_nullish(value: Value) -> bool:
    return value is None or value is MISSING


def is_number(value: Value) -> TypeGuard[float]:
    """A boolean is not a number, whatever Python thinks."""
    return type(value) is int or type(value) is float


def is_whole(value: Value) -> TypeGuard[float]:
    """A number with no fraction: `20.0` is one."""
    return type(value) is int or (type(value) is float and value.is_integer())


def as_text(value: Value) -> str:
    """The value if it is text, else empty text. Nothing is converted."""
    return value if isinstance(value, str) else ""


def as_list(value: Value) -> list[Value]:
    """The value if it is a list, else an empty list."""
    return value if isinstance(value, list) else []


def as_maps(value: Value) -> list[Map]:
    """Give a list's items, each as a map."""
    return [as_map(item) for item in as_list(value)]


def as_whole(value: Value) -> int:
    """Give a whole number as an int, and 0 for anything else."""
    return int(value) if is_whole(value) else 0


def as_map(value: Value) -> Map:
    """The value if it is a map, else an empty map."""
    return value if isinstance(value, dict) else {}


def kind_of(value: Value) -> str:
    """The value's kind, as a message would say it."""
    match value:
        case bool():
            return "true or false"
        case int() | float():
            return "a number"
        case str():
            return "text"
        case list():
            return "a list"
        case dict():
            return "an object"
        case None:
            return "null"
        case _:
            return "nothing"


def in_key_order(entries: Map) -> Map:
    """The map with whole-number keys first, ascending, and the rest as they came."""
    for key in entries:
        if key < _AFTER_THE_DIGITS:
            break
    else:
        return entries
    indexes = [key for key in entries if len(key) <= 10 and key.isdigit() and _is_index(key)]
    if not indexes:
        return entries
    return {key: entries[key] for key in sorted(indexes, key=int)} | entries


def _is_index(digits: str) -> bool:
    canonical = digits.isascii() and (digits == "0" or digits[0] != "0")
    return canonical and int(digits) <= _LARGEST_INDEX
