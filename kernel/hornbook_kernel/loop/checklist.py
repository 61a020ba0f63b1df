"""What a task should check before it is done (LOOP-24, LOOP-25)."""

import re
from collections.abc import Iterator
from typing import Final, get_args

from hornbook_kernel.loop.leaves import TaskType
from hornbook_kernel.loop.policy import Verification
from hornbook_kernel.loop.records import Artifact, Memory
from hornbook_kernel.loop.words import keywords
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
) -> list[str]:
    items = [_say(f"loop.check_{kind}")]
    for artifact in artifacts:
        if artifact["outcome"] != "success" and "failureReason" in artifact:
            items.append(_say("loop.earlier_failure", reason=_stopped(artifact["failureReason"])))
        if artifact["outcome"] != "failure" and switches["includeArtifactVerificationCommands"]:
            items += _checks_of(artifact)
    if switches["includeMemoryCommandHints"]:
        items += [_stopped(m["value"]) for m in memories if _names_a_command(m["value"])]
    if switches["requirePromptClarificationOnUnclear"] and _is_unclear(prompt):
        items.append(_say("loop.clarify"))
    return list(dict.fromkeys(items))


def _checks_of(artifact: Artifact) -> Iterator[str]:
    """`task-end` stores a whole checklist as `verification`, and that must not compound."""
    fixed = [_say("loop.clarify"), *(_say(f"loop.check_{kind}") for kind in get_args(TaskType))]
    for entry in artifact["verification"]:
        if not _is_sentence(entry):
            yield _say("loop.run_command", command=entry)
        elif entry not in fixed and not entry.startswith(_say("loop.earlier_failure", reason="")):
            yield entry


def _is_sentence(entry: str) -> bool:
    return entry.endswith(_STOPS) and (
        entry.startswith("Run ") or not _ENDS_IN_A_PATH.search(entry)
    )


def _stopped(text: str) -> str:
    return text if text.endswith(_STOPS) else f"{text}."
