"""Warnings for times that a reader will not understand (FMT-25)."""

import re
from collections.abc import Iterator
from typing import Final

from rfc3339_validator import validate_rfc3339

from hornbook_kernel.formats.places import Place, places
from hornbook_kernel.schema_check import Fault, quoted

TIMES: Final = {
    "agent": ("exported_at",),
    "course-package": (
        "exported_at",
        "course.activities[].opens_at",
        "course.activities[].closes_at",
        "knowledge_bases[].websites[].snapshot[].read_at",
    ),
    "learning-events": ("events[].at", "turns[].started_at"),
}
"""Where each kind's schema has the format `date-time`."""

# Most times in a record look like this, and one match is several times quicker than the library.
_PLAINLY_A_TIME: Final = re.compile(
    r"2\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?Z",
    re.ASCII,
)


def time_warnings(kind: str, document: Place) -> Iterator[Fault]:
    for route in TIMES.get(kind, ()):
        for path, text in places(document, route):
            if isinstance(text, str) and not (_PLAINLY_A_TIME.fullmatch(text) or _is_time(text)):
                yield Fault(path, f"{quoted(text)} is not a time like `2027-03-04T09:15:00Z`.")


def _is_time(text: str) -> bool:
    # RFC 3339 allows a small `t` and `z`, and no last line break. The library has both wrong.
    return not text.endswith("\n") and bool(validate_rfc3339(text.upper()))
