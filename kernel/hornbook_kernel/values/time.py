"""Time as a value: whole milliseconds since 1970 began, UTC. The host supplies it."""

import re
from datetime import UTC, datetime, timedelta
from typing import Final

from hornbook_kernel.values.kinds import Value

LATEST_TIME: Final = 253_402_300_799_999
"""The last millisecond of the year 9999."""

_EARLIEST_TIME: Final = -62_135_596_800_000
_EPOCH: Final = datetime(1970, 1, 1, tzinfo=UTC)
_ZONELESS_EPOCH: Final = _EPOCH.replace(tzinfo=None)
_MILLISECOND: Final = timedelta(milliseconds=1)

# `fromisoformat` takes more than RFC 3339 does, and more with each version of Python.
_RFC_3339: Final = re.compile(
    r"\d{4}-\d\d-\d\d[Tt](?:[01]\d|2[0-3]):\d\d:\d\d(?:\.\d++)?(?:[Zz]|[+-]\d\d:[0-5]\d)", re.ASCII
)


def iso_time(milliseconds: int) -> str:
    """`YYYY-MM-DDTHH:MM:SS.mmmZ`."""
    return (_ZONELESS_EPOCH + milliseconds * _MILLISECOND).isoformat("T", "milliseconds") + "Z"


def parse_time(value: Value) -> int | None:
    """The instant that RFC 3339 text names, with digits past the millisecond cut.

    None for anything else: no offset, 30 February, a leap second, a UTC year outside 1 to 9999.
    """
    if not isinstance(value, str) or not _RFC_3339.fullmatch(value):
        return None
    try:
        time = (datetime.fromisoformat(value.upper()) - _EPOCH) // _MILLISECOND
    except ValueError:
        return None
    return time if _EARLIEST_TIME <= time <= LATEST_TIME else None
