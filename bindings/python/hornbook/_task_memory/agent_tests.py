"""A run of agent tests as an artifact, so that the agent's next packet recalls what failed.

Only the cases' names and verdicts are kept. A reply or a judge's reason may quote a learner.
"""

import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Final

from hornbook._io.clock import now
from hornbook._task_memory.store import Store
from hornbook._task_memory.writing import RecordWrite, file_records
from hornbook_kernel.knowledge.terms import query_terms
from hornbook_kernel.task_memory.layout import artifact_place, as_segment
from hornbook_kernel.task_memory.records import Artifact
from hornbook_kernel.task_memory.shapes import read
from hornbook_kernel.task_memory.standing import TEST_RUN_TAG
from hornbook_kernel.values import iso_time

_MOST_NAMED: Final = 10
"""A suite may have a thousand cases, and the reason is one item of a checklist."""


def log_test_run(
    data_root: str,
    results: Sequence[Mapping[str, Any]],
    *,
    agent: str | None,
    model: str | None,
    cases: str,
) -> tuple[str, str]:
    """Gives the repo id, which is the agent file's stem or the model's name, and the path."""
    repo = as_segment(Path(agent).resolve().stem if agent else model or "model")
    time = iso_time(now())
    stamp = "".join(filter(str.isdigit, time))
    wrong = [result for result in results if result["verdict"] != "pass"]
    named = sorted(wrong, key=lambda result: result["verdict"] != "fail")[:_MOST_NAMED]
    terms = [term for result in named for term in query_terms(result["name"])]
    verdicts = {result["verdict"] for result in wrong}
    record = {
        "id": f"test-{stamp}-{secrets.token_hex(3)}",
        "taskType": "verification",
        "repoId": repo,
        # What a later run must share to clear this one, from whichever folder it is run.
        "taskId": as_segment(Path(cases).name),
        "promptSummary": f"Put the {len(results)} agent tests in {cases} to {agent or model}.",
        "filesInspected": [file for file in (agent, cases) if file],
        "filesChanged": [],
        "commands": [],
        "diagnostics": [f"{result['verdict']}: {result['name']}" for result in results],
        "verification": [f"Run the agent tests in {cases} with `hornbook test`."],
        # Where a judge or an endpoint was down, nothing is known against the agent.
        "outcome": "failure" if "fail" in verdicts else "partial" if verdicts else "success",
        "tags": list(dict.fromkeys([TEST_RUN_TAG, *terms])),
        "createdAt": time,
    }
    if wrong:
        record["failureReason"] = _reason(named, len(wrong), len(results))
    artifact = read(Artifact, record)
    (filed,) = file_records(
        Store(data_root), RecordWrite(artifact_place(artifact), artifact, False)
    )
    return repo, filed.path


def _reason(named: Sequence[Mapping[str, Any]], wrong: int, total: int) -> str:
    names = [r["name"] + (" (not judged)" if r["verdict"] == "error" else "") for r in named]
    others = [f"and {wrong - len(named)} more"] if wrong > len(named) else []
    return f"{wrong} of {total} tests did not pass: {'; '.join(names + others)}"
