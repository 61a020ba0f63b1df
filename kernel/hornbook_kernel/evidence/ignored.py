"""Where a record gives a value that counts as absent, so that a tool can warn of it."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.evidence.measures import WRITING
from hornbook_kernel.evidence.records import Learner
from hornbook_kernel.values import Value, as_map, as_text, parse_time, to_list

_NEVER_TEXT: Final = frozenset(
    {"seq", "turn_index", "first_output_ms", "think_ms", "active_2m_ms", "visible_ms", "chars"}
    | {"correct", *(measure.key for measure in WRITING)}
)
_MEASURED_TYPES: Final = ("writing.", "panel.view", "questions.answer")


def unreadable_times(learner: Learner) -> Iterator[str]:
    """The path of each time that is given but cannot be read."""
    for name, entries, key in (
        ("events", learner.events, "at"),
        ("turns", learner.turns, "started_at"),
    ):
        for index, entry in enumerate(entries):
            if entry.get(key) is not None and parse_time(entry[key]) is None:
                yield f"{name}[{index}].{key}"


def quoted_values(learner: Learner) -> Iterator[str]:
    """The path of each measured number or mark that was written as text."""
    for path, fields in _measured(learner):
        for key, value in as_map(fields).items():
            if key in _NEVER_TEXT and isinstance(value, str):
                yield f"{path}.{key}"


def _measured(learner: Learner) -> Iterator[tuple[str, Value]]:
    for index, event in enumerate(learner.events):
        if as_text(event.get("type")).startswith(_MEASURED_TYPES):
            yield f"events[{index}]", event
            yield f"events[{index}].data", event.get("data")
    for index, turn in enumerate(learner.turns):
        yield f"turns[{index}]", turn
        yield f"turns[{index}].signals", turn.get("signals")
        assessment = turn.get("assessment")
        for place, mark in enumerate(to_list(assessment)):
            within = f"[{place}]" if isinstance(assessment, list) else ""
            yield f"turns[{index}].assessment{within}", mark
