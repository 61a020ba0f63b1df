"""Whether a refused request is worth sending again, and how long to wait first."""

import random
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from typing import Final

from hornbook_kernel.chat.failures import error_in
from hornbook_kernel.values import Value, as_list, as_map, as_text

# Not 500: local servers answer so when a request will never work.
PASSING_STATUSES: Final = (408, 429, 502, 503, 504, 529)
LONGEST_WAIT: Final = 60.0

_FIRST_WAIT: Final = 0.5
_SECONDS: Final = re.compile(r"([0-9]+(?:\.[0-9]+)?)s?")


def is_out_of_credit(status: int, body: Value) -> bool:
    """By status and code alone: a passing rate limit is often worded like a billing error."""
    error = as_map(error_in(body))
    return status == 402 or "insufficient_quota" in (error.get("type"), error.get("code"))


def wait_before_retry(headers: Mapping[str, str], body: Value, retries_made: int) -> float:
    """Seconds: the longest wait that the endpoint asks for, else a growing one with jitter."""
    details = as_list(as_map(error_in(body)).get("details"))
    stated = [headers.get("retry-after", "")]
    stated += [as_text(as_map(detail).get("retryDelay")) for detail in details]
    asked = [seconds for seconds in map(_seconds, stated) if seconds is not None]
    return max(asked, default=_FIRST_WAIT * 2.0**retries_made * random.uniform(1, 1.25))


def _seconds(stated: str) -> float | None:
    if number := _SECONDS.fullmatch(stated):
        return float(number[1])
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(stated):
            return max(0.0, mktime_tz(date) - time.time())
    return None
