"""The present time, as the kernel and the stores count it."""

import time


def now() -> int:
    """Milliseconds since 1970 began."""
    return time.time_ns() // 1_000_000
