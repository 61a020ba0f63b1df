"""A learner's record, read once: its outline is checked, and its entries are not copied.

Inside an event or a turn, a field of the wrong kind counts as absent (MEAS-2).
"""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final, cast

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import WHITESPACE, Map, Value, kind_of

_LARGEST: Final = math.nextafter(math.inf, 0)
_EMAIL: Final = re.compile(f"[^@{WHITESPACE}]@[^@{WHITESPACE}]+\\.[^@{WHITESPACE}]")


@dataclass(frozen=True, slots=True)
class Learner:
    user: str | None
    group: str | None
    events: list[Map]
    turns: list[Map]


def read_record(record: Value, path: str = "") -> Learner:
    """Check a record's outline, or raise `invalid_record`.

    `path` is where the record stands in a larger document.
    """
    if not isinstance(record, dict):
        raise _malformed(path, "an object", record)
    within = f"{path}." if path else ""
    return Learner(
        _name(record.get("user"), f"{within}user"),
        _name(record.get("learner_group"), f"{within}learner_group"),
        _entries(record.get("events"), f"{within}events"),
        _entries(record.get("turns"), f"{within}turns"),
    )


def merged(learners: Iterable[Learner]) -> list[Learner]:
    """One learner for each `user`, in order of first appearance. One with no user stays alone."""
    records: dict[str | int, list[Learner]] = {}
    for place, learner in enumerate(learners):
        records.setdefault(learner.user or place, []).append(learner)
    return [
        Learner(
            own[0].user,
            own[0].group,
            [event for record in own for event in record.events],
            [turn for record in own for turn in record.turns],
        )
        for own in records.values()
    ]


def holds_email_address(user: str) -> bool:
    """Whether a name that should be a pseudonym has an address anywhere in it (XAPI-3)."""
    return bool(_EMAIL.search(user))


def number(value: Value) -> float | None:
    """The value if it is a finite number."""
    if (type(value) is int or type(value) is float) and -_LARGEST <= value <= _LARGEST:
        return value
    return None


def _name(value: Value, path: str) -> str | None:
    if value is not None and not isinstance(value, str):
        raise _malformed(path, "text", value)
    return value or None


def _entries(value: Value, path: str) -> list[Map]:
    if value is None:
        return []
    if not isinstance(value, list):
        raise _malformed(path, "a list", value)
    for index, entry in enumerate(value):
        if not isinstance(entry, dict):
            raise _malformed(f"{path}[{index}]", "an object", entry)
    return cast("list[Map]", value)


def _malformed(path: str, wanted: str, found: Value) -> HornbookError:
    subject = f"In a learner's record, `{path}`" if path else "A learner's record"
    return HornbookError(
        "invalid_record", f"{subject} must be {wanted}, not {kind_of(found)}.", 400
    )
