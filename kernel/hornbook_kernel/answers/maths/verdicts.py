"""What a comparison can find, and what it is made with (MATH-24)."""

from enum import Enum
from fractions import Fraction
from typing import Final, Literal, NamedTuple

from hornbook_kernel.answers.maths.task import Task


class Verdict(Enum):
    SAME = "same"
    UNFINISHED = "unfinished"
    """Equal to the key, but not in the form that the question asks for."""
    DIFFERENT = "different"
    UNKNOWN = "unknown"
    """Code cannot tell. It is never a "no"."""


Advice = Literal[
    "",
    "handed_back",
    "work_out",
    "simplify",
    "lowest_terms",
    "expand",
    "factor",
    "solve",
    "whole",
    "decimal",
    "fraction",
    "mixed_number",
    "scientific",
    "percent",
    "form",
    "round",
    "exact",
    "unit",
    "letters",
    "decimal_mark",
]


class Comparison(NamedTuple):
    verdict: Verdict
    advice: Advice = ""
    """What the learner should do about a verdict of UNFINISHED or UNKNOWN."""


class Setting(NamedTuple):
    """What a comparison needs besides the key and the response."""

    task: Task
    tolerance: Fraction


SAME: Final = Comparison(Verdict.SAME)
DIFFERENT: Final = Comparison(Verdict.DIFFERENT)
UNKNOWN: Final = Comparison(Verdict.UNKNOWN)

_BEST_FIRST: Final = (Verdict.SAME, Verdict.UNFINISHED, Verdict.UNKNOWN, Verdict.DIFFERENT)


def unfinished(advice: Advice) -> Comparison:
    return Comparison(Verdict.UNFINISHED, advice)


def unknown(advice: Advice) -> Comparison:
    return Comparison(Verdict.UNKNOWN, advice)


def is_equal(comparison: Comparison) -> bool:
    return comparison.verdict in (Verdict.SAME, Verdict.UNFINISHED)


def rank(comparison: Comparison) -> int:
    """A comparison's place among the verdicts. Lower is better for the learner."""
    return _BEST_FIRST.index(comparison.verdict)


def of_equality(equal: bool | None) -> Comparison:
    return UNKNOWN if equal is None else SAME if equal else DIFFERENT
