"""The policies that a search tries: the baseline, and changes to it (LOOP-34)."""

from collections.abc import Sequence
from typing import Final, NamedTuple, NotRequired, TypedDict

from hornbook_kernel.task_memory.policy import BASELINE, Policy, apply_changes
from hornbook_kernel.task_memory.scalars import Text, Time
from hornbook_kernel.task_memory.shapes import read


class Candidate(TypedDict):
    """A policy that a search tried, and how it was made (LOOP-34)."""

    id: Text
    label: Text
    baseCandidateId: NotRequired[Text]
    createdAt: Time
    mutationIds: list[Text]
    policy: Policy


class Mutation(NamedTuple):
    """One key of the baseline, set to another value."""

    name: str
    section: str
    field: str
    value: object
    label: str

    @property
    def id(self) -> str:
        return f"{self.section}-{self.name}"


_VERIFICATION_FIRST: Final = ["verification", "fix", "codegen", "documentation", "planning"]
_VERIFICATION_LAST: Final = ["fix", "documentation", "planning", "codegen", "analysis"]

# fmt: off
MUTATIONS: Final = (
    Mutation("repo-match-weight-high", "retrieval", "repoMatchWeight", 16,
             "Favour the repo's memories over global ones"),
    Mutation("repo-match-weight-low", "retrieval", "repoMatchWeight", 2,
             "Let global memories compete with the repo's"),
    Mutation("tag-overlap-weight-high", "retrieval", "tagOverlapWeight", 9,
             "Favour shared tags"),
    Mutation("recency-half-life-short", "retrieval", "recentHalfLifeDays", 2,
             "Let recency fade sooner"),
    Mutation("task-type-weight-low", "retrieval", "taskTypeWeight", 2,
             "Care less for the task type"),
    Mutation("task-local-memory-high", "retrieval", "taskLocalMemoryBonus", 4,
             "Favour the task's own memories"),
    Mutation("min-score-high", "retrieval", "minScore", 14,
             "Leave out records that are only recent and of the repo"),
    Mutation("verification-first", "routing", "taskTypeOrder", [*_VERIFICATION_FIRST, "analysis"],
             "Try verification first, and planning late"),
    Mutation("verification-last", "routing", "taskTypeOrder", [*_VERIFICATION_LAST, "verification"],
             "Try fixes first, and verification last"),
    Mutation("build-prompt-prefer-verification", "routing", "buildPromptMode",
             "prefer-verification", "Read `build` as verification"),
    Mutation("build-prompt-prefer-codegen", "routing", "buildPromptMode", "prefer-codegen",
             "Read `build` as writing code"),
    Mutation("route-from-task-type", "routing", "routeFallback", "task-type",
             "With no route keyword, follow the task type"),
    Mutation("artifact-commands-off", "verification", "includeArtifactVerificationCommands", False,
             "Leave artifacts' checks out of the checklist"),
    Mutation("memory-hints-off", "verification", "includeMemoryCommandHints", False,
             "Leave memories out of the checklist"),
)
# fmt: on


def candidate_with(mutations: Sequence[Mutation], time: str) -> Candidate:
    policy = BASELINE
    for mutation in mutations:
        change = {mutation.section: {mutation.field: mutation.value}}
        policy = apply_changes(policy, read(Policy, change, closed=True))
    match mutations:
        case []:
            names = {"id": "baseline", "label": "The default policy"}
        case [only]:
            names = {"id": only.id, "label": only.label, "baseCandidateId": "baseline"}
        case _:
            label = "The changes that help together"
            names = {"id": "combined", "label": label, "baseCandidateId": "baseline"}
    made = {"createdAt": time, "mutationIds": [m.id for m in mutations], "policy": policy}
    return read(Candidate, {**names, **made})
