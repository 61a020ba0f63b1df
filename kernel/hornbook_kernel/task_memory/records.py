"""The two records that are ranked: what a task did, and a lesson kept (LOOP-4, LOOP-5)."""

from collections.abc import Mapping
from typing import Final, Literal, NotRequired, TypedDict

from hornbook_kernel.task_memory.scalars import Amount, Count, Outcome, TaskType, Text, Time
from hornbook_kernel.task_memory.shapes import MisfitError, Rule, Schema, obeys

# For each scope, the keys that it needs and those that it forbids.
_SCOPES: Final[dict[str, tuple[list[str], list[str]]]] = {
    "task-local": (["taskId"], []),
    "repo-local": (["repoId"], []),
    "user-global": ([], ["repoId", "taskId"]),
}


def _when(key: str, value: str, needed: list[str], forbidden: list[str]) -> Schema:
    then = {"required": needed} if needed else {"properties": dict.fromkeys(forbidden, False)}
    return {"if": {"properties": {key: {"const": value}}}, "then": then}


def _check_failure(record: Mapping[str, object]) -> None:
    if record["outcome"] == "failure" and "failureReason" not in record:
        raise MisfitError("is required when the outcome is failure", "failureReason")


def _check_scope(memory: "Memory") -> None:
    needed, forbidden = _SCOPES[memory["scope"]]
    for key in needed:
        if key not in memory:
            raise MisfitError(f"is required in a {memory['scope']} memory", key)
    for key in forbidden:
        if key in memory:
            raise MisfitError(f"must be left out of a {memory['scope']} memory", key)


FAILURE_HAS_A_REASON: Final = Rule(
    _check_failure, _when("outcome", "failure", ["failureReason"], [])
)


@obeys(FAILURE_HAS_A_REASON)
class Artifact(TypedDict):
    """What one task did, and how it ended (LOOP-4)."""

    id: Text
    taskType: TaskType
    repoId: Text
    taskId: NotRequired[Text]
    promptSummary: Text
    filesInspected: list[Text]
    filesChanged: list[Text]
    commands: list[Text]
    diagnostics: list[Text]
    verification: list[Text]
    outcome: Outcome
    failureReason: NotRequired[Text]
    cost: NotRequired[Amount]
    latencyMs: NotRequired[Count]
    tags: list[Text]
    createdAt: Time


@obeys(Rule(_check_scope, {"allOf": [_when("scope", name, *_SCOPES[name]) for name in _SCOPES]}))
class Memory(TypedDict):
    """A lesson kept for one task, one repo or every repo (LOOP-5)."""

    id: Text
    scope: Literal["task-local", "repo-local", "user-global"]
    repoId: NotRequired[Text]
    taskId: NotRequired[Text]
    kind: Literal["fact", "instruction", "preference", "summary"]
    value: Text
    source: Literal["artifact-analysis", "human-input", "session-packet", "system-inference"]
    sourceArtifactIds: list[Text]
    confidence: Literal["low", "medium", "high"]
    createdAt: Time
    updatedAt: Time
    expiresAt: NotRequired[Time]
