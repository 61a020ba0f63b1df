"""Learners' measures as the teacher's page shows them: worded figures, bars and standings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final

from hornbook._pages.moments import STRUGGLING
from hornbook_kernel.evidence.attempts import Skill
from hornbook_kernel.evidence.measures import METRICS
from hornbook_kernel.evidence.measures.conduct import Conduct
from hornbook_kernel.evidence.measures.definition import Measure
from hornbook_kernel.evidence.records import number
from hornbook_kernel.evidence.summary import LearnerSummary
from hornbook_kernel.values import number_text, round_half_up

_AT_A_GLANCE: Final = (
    "turns",
    "active_minutes",
    "median_think_s",
    "words_per_message",
    "pasted_share",
    "starter_share",
    "revision_ratio",
)
_MOST_AT_A_GLANCE: Final = 4
_SUFFIXES: Final = {"minutes": " min", "seconds": " s", "words": " words"}


@dataclass(frozen=True, slots=True)
class Figure:
    metric: Measure[Conduct]
    value: float | None
    highest: float
    """In the class."""

    @property
    def text(self) -> str:
        if self.value is None:
            return "no data"
        if self.metric.unit == "share":
            return f"{self.percent}%"
        if self.metric.unit == "words" and self.value == 1:
            return "1 word"
        return number_text(self.value) + _SUFFIXES.get(self.metric.unit, "")

    @property
    def percent(self) -> int:
        """How full its bar is."""
        full = 1 if self.metric.unit == "share" else self.highest or 1
        return int(round_half_up(max(self.value or 0, 0) / full * 100))


@dataclass(frozen=True, slots=True)
class LearnerCard:
    place: int
    """Counting from 1, in order of first appearance."""
    name: str
    group: str | None
    skills: list[Skill]
    figures: dict[str, Figure]
    is_struggling: bool
    """Whether any of their turns has that flag."""

    @property
    def is_stuck(self) -> bool:
        return any(skill.wheel_spinning for skill in self.skills)

    @property
    def glance(self) -> list[Figure]:
        figures = (self.figures[key] for key in _AT_A_GLANCE)
        return [figure for figure in figures if figure.value is not None][:_MOST_AT_A_GLANCE]


@dataclass(frozen=True, slots=True)
class SkillRow:
    """How many of the learners who tried a skill stand where."""

    name: str
    mastered: int
    not_yet: int
    stuck: int


def learner_cards(
    learners: Sequence[LearnerSummary], rename: Callable[[str], str]
) -> list[LearnerCard]:
    """In the order given. A learner whose records name several groups is shown with them all."""
    conducts = [learner.conduct() for learner in learners]
    figures: list[dict[str, Figure]] = [{} for _ in learners]
    for metric in METRICS:
        values = [number(metric.compute(conduct)) for conduct in conducts]
        highest = max([0, *filter(None, values)])
        for own, value in zip(figures, values, strict=True):
            own[metric.key] = Figure(metric, value, highest)
    return [
        LearnerCard(
            place,
            rename(learner.user) if learner.user else f"Learner {place} (no ID)",
            ", ".join(dict.fromkeys(map(rename, learner.all_groups))) or None,
            conduct.skills,
            own,
            STRUGGLING in learner.flags,
        )
        for place, (learner, conduct, own) in enumerate(
            zip(learners, conducts, figures, strict=True), 1
        )
    ]


def skill_rows(cards: Sequence[LearnerCard]) -> list[SkillRow]:
    """The skill with the most learners stuck first."""
    counts: defaultdict[str, Counter[tuple[bool, bool]]] = defaultdict(Counter)
    for card in cards:
        for skill in card.skills:
            counts[skill.name][skill.mastered, skill.wheel_spinning] += 1
    rows = [
        SkillRow(name, mastered=own[True, False], not_yet=own[False, False], stuck=own[False, True])
        for name, own in counts.items()
    ]
    return sorted(rows, key=lambda row: -row.stuck)
