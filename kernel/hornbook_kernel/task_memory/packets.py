"""What a new task is handed: its type, a route, records and a checklist (LOOP-22, LOOP-23)."""

from typing import Annotated, NamedTuple, NotRequired, TypedDict

from hornbook_kernel.knowledge.terms import is_paired, pairs
from hornbook_kernel.task_memory import routing
from hornbook_kernel.task_memory.checklist import checklist
from hornbook_kernel.task_memory.policy import Policy, apply_changes
from hornbook_kernel.task_memory.ranking import History, IndexedRecord, Query, Ranking
from hornbook_kernel.task_memory.records import Artifact, Memory
from hornbook_kernel.task_memory.scalars import Count, Outcome, Route, TaskType, Text, Time
from hornbook_kernel.task_memory.shapes import Default, read
from hornbook_kernel.task_memory.standing import standing_failures
from hornbook_kernel.task_memory.words import words_of
from hornbook_kernel.wording import Wording


class Counts(TypedDict):
    maxMemories: Annotated[Count, Default(3, also_for_null=True)]
    maxArtifacts: Annotated[Count, Default(2, also_for_null=True)]


class Request(Counts):
    """A new task that wants a packet (LOOP-22)."""

    packetId: Text
    repoId: Text
    taskId: NotRequired[Text]
    prompt: Text
    referenceTime: Time
    routeHints: Annotated[list[Route], Default([])]
    preferredOutcome: NotRequired[Outcome]
    policyInput: Annotated[Policy, Default({})]


class Packet(TypedDict):
    """What a new task is handed (LOOP-23)."""

    id: Text
    repoId: Text
    taskType: TaskType
    taskId: NotRequired[Text]
    selectedMemoryIds: list[Text]
    selectedArtifactIds: list[Text]
    suggestedRoute: Route
    verificationChecklist: list[Text]
    rationale: Text
    createdAt: Time


class Prepared(NamedTuple):
    """A packet with the records that it selected.

    An id alone would not do, since it is unique only within one folder.
    """

    packet: Packet
    memories: list[Memory]
    artifacts: list[Artifact]


def prepare(request: Request, history: History, policy: Policy) -> Prepared:
    policy = apply_changes(policy, request["policyInput"])
    prompt, repo = request["prompt"], request["repoId"]
    kind = routing.task_type(prompt, policy["routing"])
    ranking = Ranking(_query(request, kind), policy["retrieval"], prompt=prompt)
    stored = list(history.memories)
    own_artifacts = [entry for entry in history.artifacts if entry.record["repoId"] == repo]
    memories = [r["record"] for r in ranking.memories(stored, request["maxMemories"])]
    artifacts = _artifacts(ranking, own_artifacts, request["maxArtifacts"])
    made = {
        "id": request["packetId"],
        "taskType": kind,
        "selectedMemoryIds": [memory["id"] for memory in memories],
        "selectedArtifactIds": [artifact["id"] for artifact in artifacts],
        "suggestedRoute": routing.route(prompt, request["routeHints"], kind, policy["routing"]),
        "verificationChecklist": checklist(
            prompt, kind, memories, artifacts, policy["verification"], stored=stored
        ),
        "rationale": Wording()(
            "loop.rationale",
            memories=len(memories),
            artifacts=len(artifacts),
            task_type=kind,
            repo=repo,
        ),
        "createdAt": request["referenceTime"],
    }
    return Prepared(read(Packet, {**request, **made}), memories, artifacts)


def _artifacts(
    ranking: Ranking, entries: list[IndexedRecord[Artifact]], count: int
) -> list[Artifact]:
    standing = standing_failures(entries)
    ranked = (each["record"] for each in ranking.artifacts(entries, count))
    return [*standing, *(record for record in ranked if record not in standing)][: int(count)]


def _query(request: Request, kind: TaskType) -> Query:
    tags: list[str] = [*request["routeHints"]]
    for word in words_of(request["prompt"], 4):
        tags += (is_paired(word) and pairs(word)) or [word]
    outcome = routing.preferred_outcome(request["prompt"])
    implied = {"preferredOutcome": outcome} if outcome else {}
    return read(Query, {**implied, **request, "taskType": kind, "tags": tags})
