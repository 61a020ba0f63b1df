"""The settings of ranking, routing and checklists, and their defaults (LOOP-10)."""

from typing import Annotated, Final, Literal, TypeAlias, TypedDict, get_args

from hornbook_kernel.task_memory.scalars import Flag, TaskType, Text, number
from hornbook_kernel.task_memory.shapes import invalid_record, read

_Weight: TypeAlias = Annotated[float, number(-1_000_000, 1_000_000)]


class Retrieval(TypedDict, total=False):
    """What each reason adds to a record's score, and the score that a record must pass."""

    repoMatchWeight: _Weight
    tagOverlapWeight: _Weight
    recentMaxBonus: _Weight
    recentHalfLifeDays: Annotated[float, number(0.001, 1_000_000)]
    taskTypeWeight: _Weight
    outcomeWeight: _Weight
    taskLocalMemoryBonus: _Weight
    minScore: _Weight


class Routing(TypedDict, total=False):
    """How a prompt's task type and route are found."""

    taskTypeOrder: list[Text]
    buildPromptMode: Literal["default", "prefer-verification", "prefer-codegen"]
    routeFallback: Literal["explore", "task-type"]


class Verification(TypedDict, total=False):
    """What a checklist is made from."""

    includeArtifactVerificationCommands: Flag
    includeMemoryCommandHints: Flag
    requirePromptClarificationOnUnclear: Flag


class Policy(TypedDict, total=False):
    """Settings of the loop, each laid over its default (LOOP-10)."""

    retrieval: Retrieval
    routing: Routing
    verification: Verification


BASELINE: Final[Policy] = {
    "retrieval": {
        "repoMatchWeight": 10,
        "tagOverlapWeight": 3,
        "recentMaxBonus": 4,
        "recentHalfLifeDays": 7,
        "taskTypeWeight": 8,
        "outcomeWeight": 4,
        "taskLocalMemoryBonus": 1,
        "minScore": 0,
    },
    "routing": {
        "taskTypeOrder": [
            *("verification", "planning", "documentation", "fix", "codegen", "analysis")
        ],
        "buildPromptMode": "default",
        "routeFallback": "explore",
    },
    "verification": {
        "includeArtifactVerificationCommands": True,
        "includeMemoryCommandHints": True,
        "requirePromptClarificationOnUnclear": True,
    },
}


def apply_changes(policy: Policy, changes: Policy) -> Policy:
    """Lay changes over a policy. `policy` has every key, and so has the result."""
    return {
        "retrieval": policy["retrieval"] | changes.get("retrieval", {}),
        "routing": policy["routing"] | changes.get("routing", {}),
        "verification": policy["verification"] | changes.get("verification", {}),
    }


def read_saved_policy(saved: object) -> Policy:
    """Read a policy, or an object that has one. A mistyped name is refused (LOOP-11)."""
    if isinstance(saved, dict) and "policy" in saved:
        saved = saved["policy"]
    policy = apply_changes(BASELINE, read(Policy, saved, closed=True))
    if not set(policy["routing"]["taskTypeOrder"]) <= set(known := get_args(TaskType)):
        raise invalid_record("routing.taskTypeOrder", f"must hold only {', '.join(known)}")
    return policy
