"""Counting what callers do in a minute. The counts are one process's own."""

import time
from collections.abc import Hashable
from typing import Final

_WINDOW_SECONDS: Final = 60
_MOST_KEYS: Final = 50_000


class PerMinute:
    """A key's minute starts when it is first counted."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._windows: dict[Hashable, tuple[float, int]] = {}

    def is_spent(self, key: Hashable) -> bool:
        return self._window(key)[1] >= self._most

    def take(self, key: Hashable) -> bool:
        """Count one more, unless the minute's are spent."""
        since, count = self._window(key)
        if count >= self._most:
            return False
        self._windows.pop(key, None)
        self._windows[key] = (since, count + 1)
        if len(self._windows) > _MOST_KEYS:
            self._windows.pop(next(iter(self._windows)), None)
        return True

    def _window(self, key: Hashable) -> tuple[float, int]:
        now = time.monotonic()
        since, count = self._windows.get(key, (now, 0))
        return (since, count) if now - since < _WINDOW_SECONDS else (now, 0)
