"""Measuring packets against fixtures, with retrieval and without (LOOP-31 to LOOP-33)."""

from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import reduce
from operator import add
from typing import Final, TypeAlias, TypedDict

from hornbook_kernel.knowledge.terms import is_paired
from hornbook_kernel.task_memory.benchmarks import Benchmark
from hornbook_kernel.task_memory.packets import Counts, Packet, Prepared, Request, prepare
from hornbook_kernel.task_memory.policy import Policy
from hornbook_kernel.task_memory.ranking import History, kept
from hornbook_kernel.task_memory.scalars import Time
from hornbook_kernel.task_memory.shapes import read
from hornbook_kernel.task_memory.words import fold, words_of

Metrics: TypeAlias = dict[str, float]

_METRICS: Final = (
    "packetCompleteness",
    "routeHitRate",
    "expectedTagHitRate",
    "verificationChecklistCoverage",
    "selectedRecordCount",
    "selectedCommandCount",
)
_STOP_WORDS: Final = frozenset({"and", "after", "the", "with"})


class Conditions(Counts, TypedDict):
    """What every packet of one evaluation or search shares."""

    referenceTime: Time


class Measured(TypedDict):
    packet: Packet
    metrics: Metrics


def evaluate(
    fixtures: Sequence[Benchmark], history: History, policy: Policy, conditions: Conditions
) -> dict[str, object]:
    def all_measured(name: str, records: History) -> list[Measured]:
        return [measure(f"eval-{f['id']}-{name}", f, records, policy, conditions) for f in fixtures]

    on = all_measured("with-retrieval", kept(history))
    off = all_measured("without-retrieval", History((), ()))
    return {
        "benchmarks": [
            {
                "benchmark": fixture,
                "withRetrieval": with_records,
                "withoutRetrieval": without,
                "comparison": _deltas(with_records["metrics"], without["metrics"]),
            }
            for fixture, with_records, without in zip(fixtures, on, off, strict=True)
        ],
        "summary": {
            "benchmarkCount": len(fixtures),
            "retrievalOn": means(on),
            "retrievalOff": means(off),
            "comparison": _deltas(means(on), means(off)),
        },
    }


def measure(
    packet_id: str, fixture: Benchmark, history: History, policy: Policy, conditions: Conditions
) -> Measured:
    request = {
        **conditions,
        "packetId": packet_id,
        "repoId": fixture["repo"]["id"],
        "taskId": fixture["id"],
        "prompt": fixture["prompt"],
        "routeHints": fixture["routeHints"],
    }
    prepared = prepare(read(Request, request), history, policy)
    return {"packet": prepared.packet, "metrics": _metrics(fixture, prepared)}


def means(measured: Sequence[Measured]) -> Metrics:
    return {name: _mean([each["metrics"][name] for each in measured], 0) for name in _METRICS}


def rounded(number: float) -> float:
    """To three decimals, a half going away from zero, where `round` would go to the even one."""
    return float(Decimal(number).quantize(Decimal("0.001"), ROUND_HALF_UP))


def _metrics(fixture: Benchmark, prepared: Prepared) -> Metrics:
    packet, memories, artifacts = prepared
    topics = [tag for artifact in artifacts for tag in artifact["tags"]]
    topics += [memory["value"] for memory in memories]
    rates = [
        float(packet["suggestedRoute"] == fixture["route"]),
        _share_covered(fixture["tags"], ["\n".join(topics)]),
        _share_covered(fixture["checklistHints"], packet["verificationChecklist"]),
    ]
    commands = {command for a in artifacts for command in (*a["commands"], *a["verification"])}
    values = (_mean(rates, 0), *rates, len(memories) + len(artifacts), len(commands))
    return dict(zip(_METRICS, values, strict=True))


def _share_covered(phrases: list[str], texts: Iterable[str]) -> float:
    """The share of the phrases that have all their words in one of the texts."""
    pools = [(set(words_of(text, 3)), fold(text)) for text in texts]

    def is_covered(phrase: str) -> bool:
        wanted = set(words_of(phrase, 3)) - _STOP_WORDS
        return any(all(is_paired(w) and w in text for w in wanted - pool) for pool, text in pools)

    return _mean([float(is_covered(phrase)) for phrase in phrases], 1)


def _mean(values: list[float], of_none: float) -> float:
    return rounded(reduce(add, values) / len(values)) if values else of_none


def _deltas(on: Metrics, off: Metrics) -> Metrics:
    return {f"{name}Delta": rounded(on[name] - off[name]) for name in _METRICS}
