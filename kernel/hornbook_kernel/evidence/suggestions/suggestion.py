"""What a rule is given, what it gives, and the phrases that the rules share."""

from dataclasses import dataclass

from hornbook_kernel.evidence.summary import ClassSummary
from hornbook_kernel.values import Map, cut, length, spaced, trim


@dataclass(frozen=True, slots=True)
class Thresholds:
    """The least counts and shares at which each rule makes a suggestion (SUG-5)."""

    runs: int
    learners: int
    give_away: float
    unverified: float
    stuck: float


@dataclass(frozen=True, slots=True)
class ClassData:
    settings: Map
    """Normalised; empty when there are none."""
    summary: ClassSummary
    known_misconceptions: dict[str, Map]
    thresholds: Thresholds


@dataclass(frozen=True, slots=True)
class Suggestion:
    rule: str
    change: str
    why: str
    evidence: list[str]
    patch: Map | None = None
    about: tuple[str, ...] = ()
    """What sets it apart from others of its rule: a misconception, or a skill and a section."""
    conflicts_with: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return ":".join((self.rule, *self.about))

    def to_json(self) -> Map:
        return {
            "id": self.id,
            "rule": self.rule,
            "change": self.change,
            "why": self.why,
            "evidence": [*self.evidence],
            "patch": self.patch,
            "conflicts_with": [*self.conflicts_with],
        }


def share(count: int, total: int, noun: str) -> str:
    """`2 of 8 runs (25%)`, a half rounding up."""
    percent = (200 * count + total) // (2 * total)
    return f"{count} of {total} {noun}{'' if total == 1 else 's'} ({percent}%)"


def clipped(text: str, most: int) -> str:
    """On one line, ending in an ellipsis if it was longer than `most`."""
    line = spaced(trim(text))
    return line if length(line) <= most else f"{cut(line, most - 1)}…"
