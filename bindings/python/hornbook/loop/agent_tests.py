"""A run of agent tests as an artifact, so that the agent's next packet recalls what failed.

Only the cases' names and verdicts are kept. A reply or a judge's reason may quote a learner.
"""

import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hornbook.loop.clock import now
from hornbook.loop.store import Store
from hornbook.loop.writing import Filing, file_records
from hornbook_kernel.knowledge.terms import query_terms
from hornbook_kernel.loop.layout import artifact_place, as_segment
from hornbook_kernel.loop.records import Artifact
from hornbook_kernel.loop.shapes import read
from hornbook_kernel.values import iso_time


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
    names = [result["name"] for result in wrong]
    verdicts = {result["verdict"] for result in wrong}
    record = {
        "id": f"test-{stamp}-{secrets.token_hex(3)}",
        "taskType": "verification",
        "repoId": repo,
        "promptSummary": f"Put the {len(results)} agent tests in {cases} to {agent or model}.",
        "filesInspected": [file for file in (agent, cases) if file],
        "filesChanged": [],
        "commands": [],
        "diagnostics": [f"{result['verdict']}: {result['name']}" for result in results],
        "verification": [f"Run the agent tests in {cases} with `hornbook test`."],
        # Where a judge or an endpoint was down, nothing is known against the agent.
        "outcome": "failure" if "fail" in verdicts else "partial" if verdicts else "success",
        "tags": list(dict.fromkeys(["agent-tests", *(t for n in names for t in query_terms(n))])),
        "createdAt": time,
    }
    if wrong:
        listed = "; ".join(
            result["name"] + (" (not judged)" if result["verdict"] == "error" else "")
            for result in wrong
        )
        record["failureReason"] = f"{len(wrong)} of {len(results)} tests did not pass: {listed}"
    artifact = read(Artifact, record)
    (filed,) = file_records(Store(data_root), Filing(artifact_place(artifact), artifact, False))
    return repo, filed.path
