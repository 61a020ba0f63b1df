"""What code decided about each turn, in a teacher's words: its moment, act and diagnosis."""

from collections import Counter
from collections.abc import Mapping
from typing import Final

from hornbook_kernel.teaching.diagnosis import as_heard
from hornbook_kernel.teaching.diagnosis.procedures import TOPICS
from hornbook_kernel.values import Map, as_text

STRUGGLING: Final = "struggling"
MOMENT_NAMES: Final = {
    "attempt": "Made an attempt",
    "asks_answer": "Asked for the answer",
    "stuck": "Was stuck",
    "repeated": "Still at it after several tries",
    "other": "Said something else",
    "quiet": "The AI wrote first: it was quiet",
    "alone": "The AI wrote first: working alone",
    "wrong": "The AI wrote first: wrong answers",
    "right": "The AI wrote first: a right answer",
    "writing": "The AI wrote first: the draft grew",
    "handed_in": "The AI wrote first: handed in",
}
ACT_NAMES: Final = {
    "ask": "Ask one question",
    "hint": "Hint at the next step",
    "example": "Work a similar problem",
    "confirm": "Confirm a right answer",
}


def decisions(turn: Map) -> dict[str, str]:
    """Each under its label. `turn` is a turn of a learner's record, from any host."""
    procedure, act = as_text(turn.get("diagnosis")), ACT_NAMES.get(as_text(turn.get("act")))
    lowered = " (a step down was sent, since no draft passed)" if turn.get("stepped_down") else ""
    found = {
        "The learner": MOMENT_NAMES.get(as_text(turn.get("moment"))),
        "The AI was told to": act and act + lowered,
        "Likely mistake": as_text(as_heard(procedure)["description"])
        if procedure in TOPICS
        else None,
    }
    return {label: words for label, words in found.items() if words}


def is_struggling(turn: Map) -> bool:
    return turn.get("flag") == STRUGGLING


def tally(counts: Counter[str], names: Mapping[str, str]) -> list[tuple[str, int]]:
    """Give each count that is not zero under its name's words, in the order of `names`."""
    return [(words, counts[name]) for name, words in names.items() if counts[name]]
