"""Warnings for times that a reader will not understand (FMT-25)."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.formats.places import Place, places
from hornbook_kernel.schema_check import Fault, quoted
from hornbook_kernel.values import parse_time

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


def time_warnings(kind: str, document: Place) -> Iterator[Fault]:
    for route in TIMES.get(kind, ()):
        for path, text in places(document, route):
            if isinstance(text, str) and parse_time(text) is None:
                yield Fault(path, f"{quoted(text)} is not a time like `2027-03-04T09:15:00Z`.")
