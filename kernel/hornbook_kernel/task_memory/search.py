"""Choosing a policy on the training fixtures, and trying it on the others (LOOP-35 to LOOP-37).

The held-out fixtures are not looked at until the winner is chosen.
"""

from collections.abc import Callable, Sequence
from typing import Final, Literal, TypeAlias, TypedDict

from hornbook_kernel.task_memory.benchmarks import Benchmark
from hornbook_kernel.task_memory.candidates import MUTATIONS, Candidate, Mutation, candidate_with
from hornbook_kernel.task_memory.evaluation import (
    Conditions,
    Measured,
    Metrics,
    means,
    measure,
    rounded,
)
from hornbook_kernel.task_memory.ranking import History, kept
from hornbook_kernel.task_memory.scalars import Text
from hornbook_kernel.task_memory.shapes import invalid_record

Partition: TypeAlias = Literal["search", "held-out"]

_COST_OF_A_RECORD: Final = 0.01


class SearchRequest(Conditions, TypedDict):
    runId: Text


class _Part(TypedDict):
    candidateId: str
    split: Partition


class Trace(_Part, Measured):
    fixtureId: str


class Tally(_Part):
    fixtureCount: int
    metrics: Metrics
    score: float


class Result(_Part):
    candidate: Candidate
    summary: Tally
    fixtures: list[Trace]


class Comparison(TypedDict):
    """The winner against the baseline: the scores' difference, and counts of fixtures.

    The counts go by completeness. By score, a packet would be better merely for being emptier.
    """

    scoreDelta: float
    better: int
    worse: int
    same: int


class HeldOut(Result):
    baseline: Result
    comparison: Comparison


class Search(TypedDict):
    runId: str
    trainFixtureCount: int
    heldOutFixtureCount: int
    candidates: list[Result]
    winner: Result


def search(
    request: SearchRequest, fixtures: Sequence[Benchmark], history: History
) -> tuple[Search, HeldOut]:
    train = [fixture for fixture in fixtures if fixture["split"] == "train"]
    held_out = [fixture for fixture in fixtures if fixture["split"] == "held-out"]
    if not (train and held_out):
        raise invalid_record("fixtures", "must have both splits, train and held-out")
    history = kept(history)

    def tried(mutations: Sequence[Mutation]) -> Result:
        candidate = candidate_with(mutations, request["referenceTime"])
        return _result(candidate, "search", train, history, request)

    baseline, alone = tried([]), [tried([mutation]) for mutation in MUTATIONS]
    results = [baseline, *alone, *_combined(baseline, alone, tried)]
    winner = min(results, key=_standing)
    won, base = (
        _result(result["candidate"], "held-out", held_out, history, request)
        for result in (winner, baseline)
    )
    found: Search = {
        "runId": request["runId"],
        "trainFixtureCount": len(train),
        "heldOutFixtureCount": len(held_out),
        "candidates": results,
        "winner": winner,
    }
    return found, {**won, "baseline": base, "comparison": _comparison(won, base)}


def _combined(
    baseline: Result, alone: list[Result], tried: Callable[[Sequence[Mutation]], Result]
) -> list[Result]:
    """Takes the mutations that help alone, best first, and keeps each that still helps."""
    chosen: list[Mutation] = []
    best = baseline
    for mutation, single in sorted(zip(MUTATIONS, alone, strict=True), key=_standing_of_pair):
        if _beats(single, baseline) and all(mutation.field != other.field for other in chosen):
            together = tried([*chosen, mutation]) if chosen else single
            if _beats(together, best):
                chosen, best = [*chosen, mutation], together
    return [best] if len(chosen) > 1 else []


def _standing(result: Result) -> tuple[float, float]:
    """Give the key that sorts results, the best first."""
    return -result["summary"]["score"], result["summary"]["metrics"]["selectedRecordCount"]


def _standing_of_pair(pair: tuple[Mutation, Result]) -> tuple[float, float]:
    return _standing(pair[1])


def _beats(one: Result, other: Result) -> bool:
    return one["summary"]["score"] > other["summary"]["score"]


def _result(
    candidate: Candidate,
    split: Partition,
    fixtures: list[Benchmark],
    history: History,
    conditions: Conditions,
) -> Result:
    name, policy = candidate["id"], candidate["policy"]
    traces: list[Trace] = []
    for fixture in fixtures:
        measured = measure(f"{name}-{fixture['id']}-{split}", fixture, history, policy, conditions)
        traces.append({"candidateId": name, "fixtureId": fixture["id"], "split": split, **measured})
    metrics = means(traces)
    return {
        "candidateId": name,
        "candidate": candidate,
        "split": split,
        "summary": {
            "candidateId": name,
            "split": split,
            "fixtureCount": len(traces),
            "metrics": metrics,
            "score": _score(metrics),
        },
        "fixtures": traces,
    }


def _score(metrics: Metrics) -> float:
    return rounded(
        metrics["packetCompleteness"]
        + metrics["routeHitRate"]
        + metrics["verificationChecklistCoverage"]
        - _COST_OF_A_RECORD * metrics["selectedRecordCount"]
    )


def _comparison(winner: Result, baseline: Result) -> Comparison:
    gains = [
        won["metrics"]["packetCompleteness"] - base["metrics"]["packetCompleteness"]
        for won, base in zip(winner["fixtures"], baseline["fixtures"], strict=True)
    ]
    return {
        "scoreDelta": rounded(winner["summary"]["score"] - baseline["summary"]["score"]),
        "better": sum(gain > 0 for gain in gains),
        "worse": sum(gain < 0 for gain in gains),
        "same": gains.count(0),
    }
