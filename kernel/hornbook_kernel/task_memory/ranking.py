"""Which records a query may see, and how they are scored and ordered (LOOP-12 to LOOP-17).

Records may arrive one at a time: only the best so far are held.
"""

import heapq
import math
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Annotated, Final, Generic, NamedTuple, NotRequired, TypedDict, TypeVar

from hornbook_kernel.knowledge.terms import is_paired
from hornbook_kernel.task_memory.policy import Retrieval
from hornbook_kernel.task_memory.records import Artifact, Memory
from hornbook_kernel.task_memory.scalars import (
    Count,
    OptionalTexts,
    Outcome,
    TaskType,
    Text,
    Time,
    instant,
)
from hornbook_kernel.task_memory.shapes import Default
from hornbook_kernel.task_memory.words import fold, words_of
from hornbook_kernel.values.numbers import LARGEST_EXACT

_Record = TypeVar("_Record", Artifact, Memory)

_DAY: Final = 86_400_000
_STOP_WORDS: Final = frozenset({"and", "for", "the", "with"})


class Query(TypedDict):
    """What a task is looking for (LOOP-12)."""

    repoId: Text
    taskId: NotRequired[Text]
    taskType: TaskType
    tags: OptionalTexts
    preferredOutcome: NotRequired[Outcome]
    referenceTime: NotRequired[Time]


class Limit(TypedDict):
    limit: Annotated[Count, Default(3, also_for_null=True)]


class InspectionCounts(TypedDict):
    maxMemories: Annotated[Count, Default(LARGEST_EXACT, also_for_null=True)]
    maxArtifacts: Annotated[Count, Default(LARGEST_EXACT, also_for_null=True)]


class IndexedRecord(NamedTuple, Generic[_Record]):
    """A record, with what scoring it needs worked out once."""

    record: _Record
    time: int
    tags: set[str]
    text: str = ""
    """Where a tag of a script without spaces is looked for."""
    expires: float = math.inf


class History(NamedTuple):
    """A store's records, in store order."""

    memories: Iterable[IndexedRecord[Memory]]
    artifacts: Iterable[IndexedRecord[Artifact]]


class Ranked(TypedDict, Generic[_Record]):
    record: _Record
    score: float
    reasons: list[str]


def history_of(memories: Iterable[Memory], artifacts: Iterable[Artifact]) -> History:
    """Index records lazily, so that they can be ranked only once. Use `kept` to rank them again."""
    return History(map(_memory_entry, memories), map(_artifact_entry, artifacts))


def kept(history: History) -> History:
    return History(list(history.memories), list(history.artifacts))


def _memory_entry(memory: Memory) -> IndexedRecord[Memory]:
    tags = {*words_of(memory["value"], 3)} - _STOP_WORDS
    tags.update((memory["kind"], memory["scope"]), map(fold, memory["sourceArtifactIds"]))
    expires = instant(memory["expiresAt"]) if "expiresAt" in memory else math.inf
    return IndexedRecord(memory, instant(memory["updatedAt"]), tags, fold(memory["value"]), expires)


def _artifact_entry(artifact: Artifact) -> IndexedRecord[Artifact]:
    return IndexedRecord(artifact, instant(artifact["createdAt"]), set(map(fold, artifact["tags"])))


class Ranking:
    """One query under one policy.

    `now` decides what has expired when the query gives no time. `prompt` is a packet's.
    """

    def __init__(
        self, query: Query, weights: Retrieval, now: int | None = None, prompt: str = ""
    ) -> None:
        self._query, self._weights = query, weights
        self._time = instant(query["referenceTime"]) if "referenceTime" in query else None
        self._now = now if self._time is None else self._time
        self._tags = set(map(fold, query["tags"]))
        self._unspaced_tags = set(filter(is_paired, self._tags))
        self._unspaced_prompt = fold(prompt) if is_paired(prompt) else ""

    def memories(
        self, entries: Iterable[IndexedRecord[Memory]], count: int
    ) -> list[Ranked[Memory]]:
        return self._best(map(self._score_memory, filter(self._sees, entries)), count)

    def artifacts(
        self, entries: Iterable[IndexedRecord[Artifact]], count: int
    ) -> list[Ranked[Artifact]]:
        return self._best(map(self._score_artifact, entries), count)

    def _best(self, scored: Iterator[Ranked[_Record]], count: int) -> list[Ranked[_Record]]:
        least = self._weights["minScore"]
        passing = (ranked for ranked in scored if ranked["score"] > least)
        # `nlargest` keeps ties in the order in which they came. Asked for none it would read
        # none, and a host would miss its damaged files.
        best = heapq.nlargest(min(count or 1, LARGEST_EXACT), passing, key=itemgetter("score"))
        return best if count else []

    def _sees(self, entry: IndexedRecord[Memory]) -> bool:
        memory, repo = entry.record, self._query["repoId"]
        return (
            memory.get("repoId", repo) == repo
            and (memory["scope"] != "task-local" or memory["taskId"] == self._query.get("taskId"))
            and (self._now is None or self._now < entry.expires)
        )

    def _score_memory(self, entry: IndexedRecord[Memory]) -> Ranked[Memory]:
        shared = self._tags & entry.tags
        shared.update([tag for tag in self._unspaced_tags if tag in entry.text])
        score, reasons = self._common_terms(entry, len(shared))
        if entry.record["scope"] == "task-local":
            score += self._weights["taskLocalMemoryBonus"]
            reasons.append("scope-bonus")
        return {"record": entry.record, "score": score, "reasons": reasons}

    def _score_artifact(self, entry: IndexedRecord[Artifact]) -> Ranked[Artifact]:
        artifact, shared = entry.record, self._tags & entry.tags
        if self._unspaced_prompt:
            shared.update(t for t in entry.tags if is_paired(t) and t in self._unspaced_prompt)
        score, reasons = self._common_terms(entry, len(shared))
        if artifact["taskType"] == self._query["taskType"]:
            score += self._weights["taskTypeWeight"]
            reasons.append("task-type-match")
        preferred = self._query.get("preferredOutcome")
        if preferred == artifact["outcome"] or preferred in entry.tags:
            score += self._weights["outcomeWeight"]
            reasons.append("outcome-match")
        return {"record": artifact, "score": score, "reasons": reasons}

    def _common_terms(
        self, entry: IndexedRecord[_Record], shared_tags: int
    ) -> tuple[float, list[str]]:
        weights, score, reasons = self._weights, 0.0, []
        if entry.record.get("repoId") == self._query["repoId"]:
            score += weights["repoMatchWeight"]
            reasons.append("repo-match")
        if shared_tags:
            score += shared_tags * weights["tagOverlapWeight"]
            reasons.append("tag-overlap")
        if self._time is not None:
            age = (self._time - entry.time) / _DAY if self._time > entry.time else 0
            if (bonus := weights["recentMaxBonus"] - age / weights["recentHalfLifeDays"]) > 0:
                score += bonus
                reasons.append("recent")
        return score, reasons
