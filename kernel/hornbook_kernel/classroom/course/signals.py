"""What a page measured as a message was typed, and after its reply (COURSE-17, COURSE-18)."""

from collections.abc import Mapping
from typing import Final

from hornbook_kernel.values import Map, Value, as_map, is_number, round_half_up
from hornbook_kernel.values.bounds import one_of

_SOURCES: Final = ("typed", "voice", "dictated", "talk", "starter", "retry")
_LONGEST_MS: Final = 6 * 60 * 60 * 1000
_LARGEST_COUNT: Final = 100_000
_TIMES: Final = (
    *("think_ms", "compose_ms", "pause_ms", "longest_pause_ms", "recording_ms", "visible_ms"),
    *("active_30s_ms", "active_2m_ms", "active_5m_ms"),
)
_COUNTS: Final = (
    *("keys", "deleted", "pasted", "pauses", "restarts", "recordings_cancelled", "left_page"),
)
_SIGNALS: Final = dict.fromkeys(_TIMES, _LONGEST_MS) | dict.fromkeys(_COUNTS, _LARGEST_COUNT)
_AFTER: Final = {"read_ms": _LONGEST_MS} | dict.fromkeys(
    ("played", "copied", "links_opened"), _LARGEST_COUNT
)


def clean_signals(sent: Value, level: str) -> Map | None:
    given, kept = as_map(sent), Map()
    if source := one_of(given.get("source"), _SOURCES):
        kept["source"] = source
    if level != "minimal":
        kept |= _numbers(given, _SIGNALS)
        if isinstance(given.get("interrupted"), bool):
            kept["interrupted"] = given["interrupted"]
    return kept or None


def clean_after(sent: Value, level: str) -> Map | None:
    return None if level == "minimal" else _numbers(as_map(sent), _AFTER) or None


def _numbers(given: Map, caps: Mapping[str, int]) -> Map:
    return {
        key: int(round_half_up(min(value, cap)))
        for key, cap in caps.items()
        if is_number(value := given.get(key)) and value >= 0
    }
