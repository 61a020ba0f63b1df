"""Remembering what was read in a message, since every later turn reads it again."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Concatenate, Final, ParamSpec, TypeVar, cast

_P = ParamSpec("_P")
_T = TypeVar("_T")

_LONGEST_SHORT: Final = 1000
_SHORT_KEPT: Final = 8192
_LONG_KEPT: Final = 16


def remembered(read: Callable[Concatenate[str, _P], _T]) -> Callable[Concatenate[str, _P], _T]:
    """Cache a pure function of a text, whose result is small and never changed.

    Few long texts are kept, so that the memory which this holds stays bounded.
    """
    short, long = (lru_cache(maxsize=most)(read) for most in (_SHORT_KEPT, _LONG_KEPT))

    @wraps(read)
    def recall(text: str, /, *others: object) -> _T:
        is_short = len(text) <= _LONGEST_SHORT
        for other in others:
            is_short = is_short and not (type(other) is str and len(other) > _LONGEST_SHORT)
        return (short if is_short else long)(text, *others)

    return cast("Callable[Concatenate[str, _P], _T]", recall)
