"""Compiled sources, kept within a bound on their total length and so on memory."""

from collections.abc import Callable
from typing import Final, TypeVar

CAPACITY: Final = 512 * 1024
"""Characters of source, each entry counting `_ENTRY_OVERHEAD` more than its own."""

_ENTRY_OVERHEAD: Final = 64

_Compiled = TypeVar("_Compiled")


class Cache(dict[str, _Compiled]):
    """Looking up a new source compiles it. A full cache starts again from empty."""

    def __init__(self, compile_source: Callable[[str], _Compiled]) -> None:
        self._compile = compile_source
        self._used = 0

    def __missing__(self, source: str) -> _Compiled:
        compiled = self._compile(source)
        size = len(source) + _ENTRY_OVERHEAD
        if size <= CAPACITY:
            if self._used + size > CAPACITY:
                self.clear()
                self._used = 0
            self[source] = compiled
            self._used += size
        return compiled
