"""Time as a value: whole milliseconds since 1970 began, UTC. The host supplies it."""

from datetime import datetime, timedelta
from typing import Final

LATEST_TIME: Final = 253_402_300_799_999
"""The last millisecond of the year 9999."""

_EPOCH: Final = datetime(1970, 1, 1)


def iso_time(milliseconds: int) -> str:
    """`YYYY-MM-DDTHH:MM:SS.mmmZ`."""
    moment = _EPOCH + timedelta(milliseconds=milliseconds)
    return moment.isoformat(timespec="milliseconds") + "Z"
