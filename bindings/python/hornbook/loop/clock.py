"""The present time, for the commands that are not given one."""

import time


def now() -> int:
    """Milliseconds since 1970 began."""
    return time.time_ns() // 1_000_000
