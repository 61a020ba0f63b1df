"""A task's start, its end and its compacted summary (LOOP-26 to LOOP-29)."""

from collections.abc import Mapping
from typing import Annotated, Any, Final, Literal, NotRequired, TypeAlias, TypedDict

from hornbook_kernel.task_memory.packets import Packet, Prepared, Request
from hornbook_kernel.task_memory.records import FAILURE_HAS_A_REASON, Artifact, Memory
from hornbook_kernel.task_memory.scalars import (
    Amount,
    Count,
    OptionalTexts,
    Outcome,
    Route,
    TaskType,
    Text,
    Time,
    instant,
)
from hornbook_kernel.task_memory.shapes import Default, MisfitError, Rule, obeys, read
from hornbook_kernel.values import cut, trim
from hornbook_kernel.wording import Wording

Status: TypeAlias = Literal["pending", "passed", "failed", "skipped"]

_LONGEST_TASK_TEXT: Final = 280
_MOST_KEPT: Final = {"selectedMemoryIds": 3, "selectedArtifactIds": 2, "unresolvedQuestions": 3}
_MOST_STEPS_KEPT: Final = 5


def _check_steps(state: "VerificationState") -> None:
    listed = set(state["checklist"])
    for index, step in enumerate(state["completedSteps"]):
        if step not in listed:
            raise MisfitError("must be an item of the checklist", f"completedSteps[{index}]")


def _in_order(earlier: str, later: str) -> Rule:
    def check(record: Mapping[str, str]) -> None:
        if instant(record[later]) < instant(record[earlier]):
            raise MisfitError(f"must not be before `{earlier}`", later)

    return Rule(check)


@obeys(Rule(_check_steps))
class VerificationState(TypedDict):
    """How far a task has come with its checklist (LOOP-26)."""

    status: Status
    checklist: list[Text]
    completedSteps: list[Text]


class _Progress(TypedDict):
    status: Annotated[Status, Default("pending")]
    completedSteps: OptionalTexts


class StartRequest(Request, TypedDict):
    eventId: NotRequired[Text]
    unresolvedQuestions: OptionalTexts
    verificationState: Annotated[_Progress, Default({})]


class _Event(TypedDict):
    id: Text
    repoId: Text
    taskId: NotRequired[Text]
    taskType: TaskType
    taskText: Text


class _Standing(TypedDict):
    selectedMemoryIds: list[Text]
    selectedArtifactIds: list[Text]
    suggestedRoute: Route
    verificationState: VerificationState
    unresolvedQuestions: list[Text]


class StartEvent(_Event, _Standing):
    """The event of a task's start."""

    createdAt: Time
    startedAt: Time


class Context(TypedDict):
    """All that a task had when it began (LOOP-27)."""

    repoId: Text
    taskId: NotRequired[Text]
    prompt: Text
    packet: Packet
    selectedMemories: list[Memory]
    selectedArtifacts: list[Artifact]
    taskStart: StartEvent
    verificationState: VerificationState
    unresolvedQuestions: list[Text]
    createdAt: Time


class _SummarisedEvent(_Event):
    promptSummary: Text


@obeys(FAILURE_HAS_A_REASON, _in_order("startedAt", "endedAt"))
class EndEvent(_SummarisedEvent, _Standing):
    """The event of a task's end (LOOP-28)."""

    filesInspected: list[Text]
    filesChanged: list[Text]
    commands: list[Text]
    diagnostics: list[Text]
    outcome: Outcome
    failureReason: NotRequired[Text]
    cost: NotRequired[Amount]
    latencyMs: NotRequired[Count]
    tags: list[Text]
    startedAt: Time
    endedAt: Time


class _Task(TypedDict):
    repoId: Text
    taskId: NotRequired[Text]
    taskText: Text


@obeys(_in_order("startedAt", "endedAt"), _in_order("endedAt", "compactedAt"))
class Summary(_Task, _Standing):
    """The little that is kept of a long session (LOOP-29)."""

    compactedAt: Time
    startedAt: Time
    endedAt: Time


def start_task(request: StartRequest, prepared: Prepared) -> Context:
    packet = prepared.packet
    state = {**request["verificationState"], "checklist": packet["verificationChecklist"]}
    known = {**request, **packet, "verificationState": state}
    event = {
        "id": request.get("eventId", f"{packet['id']}-start"),
        "taskText": request["prompt"],
        "startedAt": packet["createdAt"],
    }
    made = {
        "packet": packet,
        "selectedMemories": prepared.memories,
        "selectedArtifacts": prepared.artifacts,
        "taskStart": read(StartEvent, known | event),
    }
    return read(Context, known | made)


def artifact_of(event: EndEvent) -> Artifact:
    say, state = Wording(), event["verificationState"]
    diagnostics = [*event["diagnostics"]]
    if questions := event["unresolvedQuestions"]:
        diagnostics.append(say("loop.open_questions", questions="; ".join(questions)))
    diagnostics.append(say("loop.verification_status", status=state["status"]))
    derived = {
        "diagnostics": diagnostics,
        "verification": state["checklist"],
        "tags": list(dict.fromkeys([*event["tags"], event["suggestedRoute"], state["status"]])),
        "createdAt": event["endedAt"],
    }
    return read(Artifact, {**event, **derived})


def compact(given: object) -> Summary:
    """Clip a summary and then read it (LOOP-29).

    A field of the wrong kind is left for `read` to refuse.
    """
    if not isinstance(given, dict):
        return read(Summary, given)
    clipped = _clipped(given, _MOST_KEPT)
    if isinstance(text := given.get("taskText"), str):
        clipped["taskText"] = cut(trim(text), _LONGEST_TASK_TEXT)
    if isinstance(state := given.get("verificationState"), dict):
        state = _clipped(state, {"checklist": _MOST_STEPS_KEPT})
        items, done = state.get("checklist"), state.get("completedSteps")
        if isinstance(items, list) and isinstance(done, list):
            state["completedSteps"] = [step for step in done if step in items][:_MOST_STEPS_KEPT]
        clipped["verificationState"] = state
    return read(Summary, clipped)


def _clipped(record: dict[str, Any], most: Mapping[str, int]) -> dict[str, Any]:
    lists = (key for key in most if isinstance(record.get(key), list))
    return record | {key: record[key][: most[key]] for key in lists}
