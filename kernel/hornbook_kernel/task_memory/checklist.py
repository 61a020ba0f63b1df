"""What a task should check before it is done (LOOP-24, LOOP-25)."""

import re
from collections.abc import Iterator, Sequence
from typing import Final, get_args

from hornbook_kernel.task_memory.policy import Verification
from hornbook_kernel.task_memory.ranking import IndexedRecord
from hornbook_kernel.task_memory.records import Artifact, Memory
from hornbook_kernel.task_memory.scalars import TaskType
from hornbook_kernel.task_memory.words import keywords
from hornbook_kernel.wording import Wording

_say: Final = Wording()
_names_a_command: Final = keywords("pnpm|npm|yarn|test|build")
_is_unclear: Final = keywords("unclear|missing|question")

_STOPS: Final = (".", "。")
# `ruff check .` and `go test ./...` end in a path, not in a full stop.
_ENDS_IN_A_PATH: Final = re.compile(r"[\s/]\.+\Z")


def checklist(
    prompt: str,
    kind: TaskType,
    memories: list[Memory],
    artifacts: list[Artifact],
    switches: Verification,
    *,
    stored: Sequence[IndexedRecord[Memory]],
) -> list[str]:
    """Make a packet's checklist.

    `memories` and `artifacts` are those selected, and `stored` is every memory.
    """
    items = [_say(f"loop.check_{kind}")]
    for artifact in artifacts:
        if artifact["outcome"] != "success" and "failureReason" in artifact:
            items.append(_say("loop.earlier_failure", reason=_stopped(artifact["failureReason"])))
        if artifact["outcome"] != "failure" and switches["includeArtifactVerificationCommands"]:
            items += _checks_of(artifact, stored)
    if switches["includeMemoryCommandHints"]:
        items += [_stopped(m["value"]) for m in memories if _names_a_command(m["value"])]
    if switches["requirePromptClarificationOnUnclear"] and _is_unclear(prompt):
        items.append(_say("loop.clarify"))
    return list(dict.fromkeys(items))


def _checks_of(artifact: Artifact, stored: Sequence[IndexedRecord[Memory]]) -> Iterator[str]:
    """Give an artifact's own checks.

    `task-end` stores a whole checklist as `verification`, so the items that the loop made are left
    out, or the list would keep growing.

    Nor may it carry a memory past its expiry, or into another task.
    """
    made = {_say("loop.clarify"), *(_say(f"loop.check_{kind}") for kind in get_args(TaskType))}
    if hints := {e for e in artifact["verification"] if e.endswith(_STOPS) and _names_a_command(e)}:
        made |= hints.intersection(_stopped(entry.record["value"]) for entry in stored)
    for entry in artifact["verification"]:
        if entry not in made and not entry.startswith(_say("loop.earlier_failure", reason="")):
            yield entry if _is_sentence(entry) else _say("loop.run_command", command=entry)


def _is_sentence(entry: str) -> bool:
    return entry.endswith(_STOPS) and (
        entry.startswith("Run ") or not _ENDS_IN_A_PATH.search(entry)
    )


def _stopped(text: str) -> str:
    return text if text.endswith(_STOPS) else f"{text}."
