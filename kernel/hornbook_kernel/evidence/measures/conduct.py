"""What a learner did, sorted once into the lists that the metrics are computed from."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Final

from hornbook_kernel.evidence.attempts import Attempt, Skill, attempts, skills
from hornbook_kernel.evidence.measures.arithmetic import numbers
from hornbook_kernel.evidence.records import Learner, number
from hornbook_kernel.values import Map, as_map, as_text, parse_time

SESSION_GAP_MS: Final = 30 * 60_000


@dataclass(frozen=True, slots=True)
class Conduct:
    turns: list[Map]
    """Those in which the learner sent something."""
    times: list[int]
    """When they began, earliest first."""
    sessions: int
    signals: list[Map]
    sources: list[str]
    """Of the turns that say how they were sent."""
    typed: list[Map]
    later_signals: list[Map]
    """Of the turns that have any and follow a reply."""
    think_ms: list[float]
    attempts: list[Attempt]
    skills: list[Skill]


def conduct_of(learner: Learner) -> Conduct:
    turns, signals, sources, typed, later_signals, times = [], [], [], [], [], []
    for turn in learner.turns:
        own = as_map(turn.get("signals"))
        source = as_text(own.get("source"))
        if source == "ai_first":
            continue
        turns.append(turn)
        signals.append(own)
        if source:
            sources.append(source)
        if source == "typed":
            typed.append(turn)
        if isinstance(turn.get("signals"), dict) and (number(turn.get("turn_index")) or 0) > 1:
            later_signals.append(own)
        if (time := parse_time(turn.get("started_at"))) is not None:
            times.append(time)
    times.sort()
    breaks = sum(later - earlier >= SESSION_GAP_MS for earlier, later in pairwise(times))
    graded = attempts(learner)
    return Conduct(
        turns=turns,
        times=times,
        sessions=1 + breaks if turns else 0,
        signals=signals,
        sources=sources,
        typed=typed,
        later_signals=later_signals,
        think_ms=numbers(later_signals, "think_ms"),
        attempts=graded,
        skills=skills(graded),
    )
