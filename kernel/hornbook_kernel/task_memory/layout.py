"""Where each record lies under a store's `data/`, and which ids can name a file (LOOP-6, 7)."""

import re
from collections.abc import Mapping
from typing import Final, Literal, TypeAlias

from hornbook_kernel.task_memory.records import Artifact, Memory
from hornbook_kernel.task_memory.shapes import invalid_record
from hornbook_kernel.values import WHITESPACE, utf8_length

StorePath: TypeAlias = tuple[str, ...]
"""The names of some folders, and then of a file."""

ARTIFACTS: Final = "artifacts"
MEMORIES: Final = "memory"

_MOST_BYTES: Final = 250
_UNUSABLE: Final = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f\ud800-\udfff]')
_WINDOWS_DEVICE: Final = re.compile(r"(?:con|prn|aux|nul|com[0-9]|lpt[0-9]) *(?:\.|\Z)", re.I)


def artifact_place(artifact: Artifact) -> StorePath:
    return ARTIFACTS, segment(artifact, "repoId"), f"{segment(artifact, 'id')}.json"


def memory_place(memory: Memory, *, shared_with_another_repo: bool = False) -> StorePath:
    """Give a memory's path.

    A task's folder names no repo, so a second repo's memory with the same id goes one folder down.
    """
    owners = {"task-local": ["taskId"], "repo-local": ["repoId"]}.get(memory["scope"], [])
    if shared_with_another_repo and owners == ["taskId"] and "repoId" in memory:
        owners = ["taskId", "repoId"]
    folders = [segment(memory, key) for key in owners]
    return MEMORIES, memory["scope"], *folders, f"{segment(memory, 'id')}.json"


def runtime_place(
    stage: Literal["task-start", "task-end", "compaction"], record: Mapping[str, object]
) -> StorePath:
    return "runtime", stage, segment(record, "repoId"), f"{segment(record, 'taskId')}.json"


def run_place(request: Mapping[str, object]) -> StorePath:
    return "candidate-runs", segment(request, "runId")


def segment(record: Mapping[str, object], key: str) -> str:
    """The field's text, if a file can have that name on Linux, macOS and Windows alike."""
    if not isinstance(name := record.get(key), str):
        raise invalid_record(key, "is required, since it names the file")
    if fault := _fault(name):
        raise invalid_record(key, f"names a file, so it must not {fault}")
    return name


def as_segment(text: str) -> str:
    """Make an id from any text, changing it only as far as `segment` needs (LOOP-40)."""
    head = _UNUSABLE.sub("-", text).encode()[: _MOST_BYTES - 1].decode(errors="ignore")
    name = head.strip(f".{WHITESPACE}")
    return f"_{name}" if not name or _WINDOWS_DEVICE.match(name) else name


def _fault(name: str) -> str | None:
    if found := _UNUSABLE.search(name):
        return f"hold {found[0] if found[0].isprintable() else f'U+{ord(found[0]):04X}'}"
    if name.startswith(".") or name.endswith("."):
        return "begin or end with a full stop"
    if _WINDOWS_DEVICE.match(name):
        return "be the name of a Windows device"
    return f"be longer than {_MOST_BYTES} bytes" if utf8_length(name) > _MOST_BYTES else None
