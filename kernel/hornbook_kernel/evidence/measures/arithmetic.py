"""Sums, medians and rounding as every port must do them: in doubles, in this order (MEAS-4)."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import add
from typing import Any

from hornbook_kernel.evidence.records import number
from hornbook_kernel.values import Map, round_half_up


def numbers(entries: Iterable[Map], key: str) -> list[float]:
    """The finite numbers under a key."""
    found: list[Any] = [entry[key] for entry in entries if key in entry]
    # Counts are nearly always whole, and then one test does for them all.
    if set(map(type, found)) == {int} and number(sum(map(abs, found))) is not None:
        return found
    return [value for value in found if number(value) is not None]


def total(entries: Iterable[Map], key: str) -> float:
    return reduce(add, numbers(entries, key), 0.0)


def median(values: Sequence[float]) -> float | None:
    if not values:
        return None
    ordered, middle = sorted(values), len(values) // 2
    return (
        ordered[middle] if len(values) % 2 else (float(ordered[middle - 1]) + ordered[middle]) / 2
    )


def ratio(part: float, whole: float, places: int) -> float | None:
    scale: int = 10**places
    return round_half_up(part / whole * scale) / scale if whole else None


def share(part: float, whole: float) -> float | None:
    return ratio(part, whole, 3)


def share_true(flags: Sequence[bool]) -> float | None:
    return share(sum(flags), len(flags))


def tenths(milliseconds: float | None, unit: int) -> float | None:
    """In units of so many milliseconds, to one decimal place."""
    return None if milliseconds is None else round_half_up(milliseconds / (unit / 10)) / 10
