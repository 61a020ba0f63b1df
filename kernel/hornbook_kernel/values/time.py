"""Time as a value: whole milliseconds since 1970 began, UTC. The host supplies it."""

from datetime import UTC, datetime, timedelta
from typing import Final

from rfc3339_validator import RFC3339_REGEX

from hornbook_kernel.values.kinds import Value

LATEST_TIME: Final = 253_402_300_799_999
"""The last millisecond of the year 9999."""

_EARLIEST_TIME: Final = -62_135_596_800_000
_EPOCH: Final = datetime(1970, 1, 1, tzinfo=UTC)
_ZONELESS_EPOCH: Final = _EPOCH.replace(tzinfo=None)
_MILLISECOND: Final = timedelta(milliseconds=1)


def iso_time(milliseconds: int) -> str:
    """`YYYY-MM-DDTHH:MM:SS.mmmZ`."""
    return (_ZONELESS_EPOCH + milliseconds * _MILLISECOND).isoformat("T", "milliseconds") + "Z"


def normal_time(value: Value) -> str | None:
    """Write the instant that RFC 3339 text names as `iso_time` does. None if it names none."""
    if (time := parse_time(value)) is None:
        return None
    is_normal = isinstance(value, str) and value[10] == "T" and value[23:] == "Z"
    return str(value) if is_normal else iso_time(time)


def parse_time(value: Value) -> int | None:
    """The instant that RFC 3339 text names, with digits past the millisecond cut.

    None for anything else: no offset, 30 February, a leap second, a UTC year outside 1 to 9999.
    """
    # `fromisoformat` alone takes more than RFC 3339 does, and more with each version of Python.
    # It does check the day of the month, so the library's pattern is all that is needed.
    if not isinstance(value, str) or not RFC3339_REGEX.match(text := value.upper()):
        return None
    try:
        since = datetime.fromisoformat(text) - _EPOCH
    except ValueError:
        return None
    time = (since.days * 86_400 + since.seconds) * 1000 + since.microseconds // 1000
    return time if _EARLIEST_TIME <= time <= LATEST_TIME else None
