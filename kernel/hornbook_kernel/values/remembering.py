"""Caches what was read in a message, since every later turn reads it again."""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Final, ParamSpec, TypeVar, cast

_P = ParamSpec("_P")
_T = TypeVar("_T")

_LONGEST_SHORT: Final = 1000
_SHORT_KEPT: Final = 8192
_LONG_KEPT: Final = 16


def remembered(read: Callable[_P, _T]) -> Callable[_P, _T]:
    """Cache a pure function of texts, whose result is small and never changed.

    Few long texts are kept, so that the memory which this holds stays bounded.
    """
    short, long = (lru_cache(maxsize=most)(read) for most in (_SHORT_KEPT, _LONG_KEPT))

    @wraps(read)
    def recall(*given: Hashable, **named: Hashable) -> _T:
        for each in (*given, *named.values()) if named else given:
            if type(each) is str and len(each) > _LONGEST_SHORT:
                return long(*given, **named)
        return short(*given, **named)

    return cast("Callable[_P, _T]", recall)
