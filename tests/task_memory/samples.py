"""Valid inputs for the loop's commands, each with any changes that a test wants."""

from pathlib import Path

TIME = "2026-03-10T09:00:00Z"
DATA = Path("store/data")
QUERY = {"repoId": "algebra", "taskType": "fix"}
REQUEST = {"packetId": "pk", "repoId": "algebra", "prompt": "Fix it", "referenceTime": TIME}

_WORK = {
    "taskType": "fix",
    "repoId": "algebra",
    "promptSummary": "Mend the timer",
    **{key: [] for key in ("filesInspected", "filesChanged", "commands", "diagnostics", "tags")},
    "outcome": "success",
}


def artifact(name="a1", **changes):
    return {"id": name, **_WORK, "verification": [], "createdAt": TIME} | changes


def memory(name="m1", **changes):
    return {
        "id": name,
        "scope": "repo-local",
        "repoId": "algebra",
        "kind": "fact",
        "value": "Chalk is low",
        "source": "human-input",
        "sourceArtifactIds": [],
        "confidence": "low",
        "createdAt": TIME,
        "updatedAt": TIME,
    } | changes


def summary(**changes):
    return {
        "repoId": "algebra",
        "taskId": "job",
        "taskText": "Fix it",
        "selectedMemoryIds": ["m1"],
        "selectedArtifactIds": [],
        "suggestedRoute": "implement",
        "verificationState": {"status": "passed", "checklist": [], "completedSteps": []},
        "unresolvedQuestions": [],
        **dict.fromkeys(("startedAt", "endedAt", "compactedAt"), TIME),
    } | changes


def end_event(name="e1", **changes):
    return {"id": name, **_WORK, **summary()} | changes


def stored():
    """The content of each file in the store but its own two, by path."""
    paths = [p for p in DATA.rglob("*") if p.is_file() and p.name not in ("FORMAT", ".lock")]
    return {path.relative_to(DATA).as_posix(): path.read_bytes() for path in paths}
