"""The fixtures and records that an evaluation or a search runs on: the user's, or our own."""

import json
from collections import Counter
from importlib.resources import files
from typing import Any, Final

from hornbook._io.files import add_file_name, read_json
from hornbook._task_memory.store import Store
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.task_memory.benchmarks import Benchmark, Benchmarks
from hornbook_kernel.task_memory.layout import segment
from hornbook_kernel.task_memory.ranking import History, history_of, kept
from hornbook_kernel.task_memory.records import Artifact, Memory
from hornbook_kernel.task_memory.scalars import instant
from hornbook_kernel.task_memory.shapes import read
from hornbook_kernel.values import iso_time

_TIMES: Final = ("createdAt", "updatedAt", "expiresAt")


def bundled(name: str) -> Any:
    return json.loads((files("hornbook._task_memory") / "fixtures" / f"{name}.json").read_bytes())


def gather(
    store: Store, file: str | None, repo: str | None, sample_at: str | None
) -> tuple[list[Benchmark], History]:
    """Our fixtures are put to `repo`, else to the one with most records, so that the store counts.

    With `sample_at`, the sample history is added as if it had been kept until then.
    """
    fixtures = _read(file) if file is not None else read(Benchmarks, bundled("benchmarks"))
    history = kept(store.history())
    if repo is None and file is None:
        repo = _busiest_repo(history)
    for fixture in fixtures["fixtures"]:
        fixture["repo"]["id"] = repo or fixture["repo"]["id"]
    if sample_at is not None:
        sample = _sample_history(repo, sample_at)
        history = History(
            [*history.memories, *sample.memories], [*history.artifacts, *sample.artifacts]
        )
    return fixtures["fixtures"], history


def _read(file: str) -> Benchmarks:
    content = read_json(file)
    try:
        benchmarks = read(Benchmarks, {"fixtures": content} if type(content) is list else content)
        for index, fixture in enumerate(benchmarks["fixtures"]):
            field = f"fixtures[{index}].id"
            segment({field: fixture["id"]}, field)
    except HornbookError as error:
        raise add_file_name(file, error) from None
    return benchmarks


def _busiest_repo(history: History) -> str | None:
    repos = Counter(entry.record["repoId"] for entry in history.artifacts)
    repos.update(entry.record["repoId"] for entry in history.memories if "repoId" in entry.record)
    return max(repos, key=repos.__getitem__, default=None)


def _sample_history(repo: str | None, time: str) -> History:
    sample = bundled("history")
    shift = instant(time) - instant(sample["asOf"])

    def moved(record: dict[str, Any]) -> dict[str, Any]:
        changes = {key: iso_time(instant(record[key]) + shift) for key in _TIMES if key in record}
        return record | changes | ({"repoId": repo} if repo and "repoId" in record else {})

    try:
        memories = [read(Memory, moved(record)) for record in sample["memories"]]
        artifacts = [read(Artifact, moved(record)) for record in sample["artifacts"]]
    except OverflowError:
        message = "`referenceTime` leaves no room in the calendar for the sample history."
        raise HornbookError("invalid_record", message, 400) from None
    return history_of(memories, artifacts)
