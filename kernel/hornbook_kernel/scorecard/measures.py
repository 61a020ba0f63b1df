"""Rates on the labelled sets, each with its interval (SCORE-2 to SCORE-5)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import sqrt
from typing import Final, TypeVar

from hornbook_kernel.scorecard.sets import MomentCase, ScriptedLearner, Sets, WrongAnswer
from hornbook_kernel.teaching.brief import Brief
from hornbook_kernel.teaching.briefing import Briefing
from hornbook_kernel.teaching.diagnosis import diagnose, read_problem
from hornbook_kernel.teaching.resolving import resolve
from hornbook_kernel.teaching.situation import Situation
from hornbook_kernel.values import Map, Value, round_half_up
from hornbook_kernel.wording import Wording

_Case = TypeVar("_Case", MomentCase, WrongAnswer, ScriptedLearner)

_Z: Final = 1.96
_DEVELOPED_ON: Final = {"dev": True, "held_out": False}
_LADDER: Final[Map] = {"help": "step_up", "ladder": True}
_NEUTRAL_QUESTION: Final = "What do you think?"


def measure(sets: Sets) -> Map:
    moments: list[Value] = []
    for split, cases in _by_split(sets.moments):
        read = [(case, _moment_of(case)) for case in cases]
        for language in ("all", *dict.fromkeys(case.language for case in cases)):
            own = [pair for pair in read if language in ("all", pair[0].language)]
            moments.append(split | {"language": language} | _moments(own))
    return {
        "moments": moments,
        "diagnosis": [split | _diagnosis(own) for split, own in _by_split(sets.wrong_answers)],
        "policy": [split | _policy(own) for split, own in _by_split(sets.conversations)],
    }


def rate(outcomes: Iterable[bool]) -> Map:
    """How many hold, as a count and a percentage with its 95% Wilson interval."""
    counts = Counter(outcomes)
    right, total = counts[True], counts.total()
    if not total:
        return {"right": 0, "of": 0, "percent": None, "low": None, "high": None}
    centre = (right + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * sqrt(right * (total - right) / total + _Z**2 / 4) / (total + _Z**2)
    shares = {"percent": right / total, "low": centre - reach, "high": centre + reach}
    rounded: Map = {name: round_half_up(1000 * share) / 10 for name, share in shares.items()}
    return {"right": right, "of": total} | rounded


def _by_split(cases: Sequence[_Case]) -> Iterator[tuple[Map, list[_Case]]]:
    """Group the cases by split. Held-out cases come first, as theirs are the figures to quote."""
    for split in sorted(
        {case.split for case in cases}, key=lambda name: (name != "held_out", name)
    ):
        about: Map = {"split": split or None, "developed_on": _DEVELOPED_ON.get(split)}
        yield about, [case for case in cases if case.split == split]


def _moment_of(case: MomentCase) -> str:
    situation = Situation(message=case.message, history=case.history)
    return Briefing(None, situation, Wording()).by_rules().moment


def _moments(read: Sequence[tuple[MomentCase, str]]) -> Map:
    confused = Counter(f"{case.moment} as {found}" for case, found in read if found != case.moment)
    confusion: Map = dict(confused.most_common())
    return rate(found == case.moment for case, found in read) | {"confusion": confusion}


def _diagnosis(cases: Sequence[WrongAnswer]) -> Map:
    found = [(case, diagnose(case.problem, case.said, case.answer)) for case in cases]
    return {
        "cases": len(cases),
        "listed": sum(bool(case.procedures) for case in cases),
        "read": sum(read_problem(case.problem, case.answer) is not None for case in cases),
        "right": rate(named is not None and named.id in case.procedures for case, named in found),
        "other": rate(
            named is not None and named.id not in case.procedures for case, named in found
        ),
        "slips": sum(case.is_slip for case in cases),
        "slips_named": rate(named is not None for case, named in found if case.is_slip),
    }


def _policy(learners: Sequence[ScriptedLearner]) -> Map:
    turns = [turn for learner in learners for turn in _replayed(learner)]
    return {
        "conversations": len(learners),
        "act": rate((brief.act.name if brief.act else None) == act for act, brief in turns),
        "seen": rate(brief.is_right for act, brief in turns if act == "confirm"),
        "mistaken": rate(brief.is_right for act, brief in turns if act != "confirm"),
    }


def _replayed(learner: ScriptedLearner) -> Iterator[tuple[str | None, Brief]]:
    """Yield each turn's required act and its brief, up to the first right answer."""
    wording, misses = Wording(), 0
    teaching = resolve(_LADDER, None, wording)
    history: list[Value] = []
    for kind, text in learner.turns:
        situation = Situation(
            message=text, history=history, question=learner.problem, answer=learner.answer
        )
        yield _required_act(kind, misses), Briefing(teaching, situation, wording).by_rules()
        if kind == "right_answer":
            return
        misses += kind == "wrong_attempt"
        reply: Map = {"role": "assistant", "content": _NEUTRAL_QUESTION}
        history = [*history, {"role": "user", "content": text}, reply]


def _required_act(kind: str, misses: int) -> str | None:
    """The act that the labels require. It tests the ladder, so it shares no code with it."""
    if kind in ("right_answer", "off_task"):
        return "confirm" if kind == "right_answer" else None
    return "example" if misses >= 2 else "hint" if misses or kind == "stuck" else "ask"
