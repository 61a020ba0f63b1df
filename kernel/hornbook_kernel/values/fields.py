"""Reading a caller's JSON object into typed values, once, at the edge.

A field of the wrong kind is an error that names it. Null means the same as absent.
"""

from collections.abc import Callable, Collection
from typing import TypeVar, overload

from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.values.kinds import MISSING, Map, Missing, Value, is_whole, kind_of
from hornbook_kernel.values.numbers import LARGEST_EXACT
from hornbook_kernel.values.time import LATEST_TIME

_Default = TypeVar("_Default")


class Fields:
    """An object's fields. A reader given no default requires its field.

    Messages put `name` before each key, unless it is empty. `error` makes the error from its
    message, for a format that has an error code of its own.
    """

    def __init__(
        self, value: Value, name: str = "input", error: Callable[[str], HornbookError] = bad_request
    ) -> None:
        if not isinstance(value, dict):
            raise error(f"`{name}` must be an object, not {kind_of(value)}.")
        self.entries = value
        self._prefix = f"{name}." if name else ""
        self._error = error

    def __contains__(self, key: str) -> bool:
        """Whether the key is present, even holding null."""
        return key in self.entries

    def value(self, key: str) -> Value:
        """Any kind; null when absent."""
        return self.entries.get(key)

    @overload
    def text(self, key: str) -> str: ...
    @overload
    def text(self, key: str, default: _Default) -> str | _Default: ...
    def text(self, key: str, default: object = MISSING) -> object:
        return self._read(key, str, "text", default)

    @overload
    def map(self, key: str) -> Map: ...
    @overload
    def map(self, key: str, default: None) -> Map | None: ...
    @overload
    def map(self, key: str, default: Map) -> Map: ...
    def map(self, key: str, default: object = MISSING) -> object:
        return self._read(key, dict, "an object", default)

    def flag(self, key: str, default: bool = False) -> bool:
        return bool(self._read(key, bool, "true or false", default))

    def whole(
        self, key: str, default: int | Missing = MISSING, least: int = 0, most: int = LARGEST_EXACT
    ) -> int:
        value = self.entries.get(key)
        if value is None and default is not MISSING:
            return default
        if not is_whole(value) or not least <= value <= most:
            raise self.fault(key, f"must be a whole number from {least} to {most}")
        return int(value)

    def time(self, key: str, default: int | Missing = MISSING) -> int:
        """Milliseconds since 1970 began."""
        return self.whole(key, default, most=LATEST_TIME)

    def items(self, key: str) -> list[Value]:
        """A list; empty when absent."""
        value = self._read(key, list, "a list", None)
        return value if isinstance(value, list) else []

    def texts(self, key: str) -> list[str]:
        """A list of texts; empty when absent."""
        items = self.items(key)
        texts = [item for item in items if isinstance(item, str)]
        if len(texts) < len(items):
            raise self.fault(key, "must hold only text")
        return texts

    def inner(self, key: str) -> "Fields":
        """The fields of a nested object; none when absent."""
        return Fields(self.map(key, {}), self._prefix + key, self._error)

    def each(self, key: str) -> "list[Fields]":
        """The fields of each object in a list; none when absent."""
        items = enumerate(self.items(key))
        return [Fields(item, f"{self._prefix}{key}[{i}]", self._error) for i, item in items]

    def only(self, keys: Collection[str]) -> None:
        """Refuse other keys, where a mistyped one would silently change the outcome."""
        for key in self.entries:
            if key not in keys:
                raise self.fault(key, f"is not one of {', '.join(keys)}")

    def expect_format(self, name: str, newest: int) -> int:
        """The version of something stored, which must be of this format and not from the future."""
        if self.value("format") != name:
            raise self.fault("format", f"must be `{name}`")
        if (version := self.whole("version", least=1)) > newest:
            raise self.fault("version", f"is {version}, and this release reads up to {newest}")
        return version

    def fault(self, key: str, complaint: str) -> HornbookError:
        return self._error(f"`{self._prefix}{key}` {complaint}.")

    def _read(self, key: str, kind: type, wanted: str, default: object) -> object:
        value = self.entries.get(key)
        if isinstance(value, kind):
            return value
        if value is not None:
            raise self.fault(key, f"must be {wanted}, not {kind_of(value)}")
        if default is MISSING:
            raise self.fault(key, f"is required, and must be {wanted}")
        return default
