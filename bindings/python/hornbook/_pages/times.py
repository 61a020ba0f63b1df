"""Times as a teacher reads and types them: in the course's own time zone."""

import re
from datetime import UTC, datetime, tzinfo
from typing import Final
from zoneinfo import ZoneInfo

from hornbook_kernel.errors import bad_request
from hornbook_kernel.values import iso_time, parse_time

_ISO_TIME: Final = re.compile(r" ([0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:.]{8,12}Z)")
_YEARS: Final = range(2000, 2200)


def shown_time(time: int | str | None, zone: str) -> str:
    """Takes milliseconds or RFC 3339 text."""
    local = _local(time, zone)
    return f"{local.day} {local:%b %Y, %H:%M}" if local else ""


def local_times(text: str, zone: str) -> str:
    """A run's label is a learner and a time."""
    return _ISO_TIME.sub(lambda found: f" · {shown_time(found[1], zone) or found[1]}", text)


def field_time(time: int | str | None, zone: str) -> str:
    """The value of a `datetime-local` field."""
    local = _local(time, zone)
    return f"{local:%Y-%m-%dT%H:%M}" if local else ""


def typed_time(text: str, label: str, zone: str) -> str | None:
    """RFC 3339 text, from such a field."""
    if not text:
        return None
    try:
        typed: datetime | None = datetime.fromisoformat(text)
    except ValueError:
        typed = None
    if typed is None or typed.year not in _YEARS:
        raise bad_request(f"{label} must be a date and time, such as 2027-03-04T09:15.")
    return iso_time(int(typed.replace(tzinfo=typed.tzinfo or _zone(zone)).timestamp()) * 1000)


def _local(time: int | str | None, zone: str) -> datetime | None:
    milliseconds = parse_time(time) if isinstance(time, str) else time
    try:
        return (
            None
            if milliseconds is None
            else datetime.fromtimestamp(milliseconds / 1000, _zone(zone))
        )
    except (ValueError, OverflowError):
        return None


def _zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return UTC
