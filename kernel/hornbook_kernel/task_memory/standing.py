"""Failed runs of agent tests that no later run has cleared. A packet takes them first (LOOP-39).

By score alone, a failure would lose its place to the very successes that came before it.
"""

from collections.abc import Iterable
from operator import attrgetter
from typing import Final

from hornbook_kernel.task_memory.ranking import IndexedRecord
from hornbook_kernel.task_memory.records import Artifact

TEST_RUN_TAG: Final = "agent-tests"


def standing_failures(entries: Iterable[IndexedRecord[Artifact]]) -> list[Artifact]:
    """Give the failed test runs that still stand, newest first.

    A run that could not be judged is ignored.
    """
    runs = [e for e in entries if TEST_RUN_TAG in e.tags and e.record["outcome"] != "partial"]
    latest: dict[str | None, Artifact] = {}
    for run in reversed(sorted(runs, key=attrgetter("time"))):  # noqa: C413 - ties reverse too
        latest.setdefault(run.record.get("taskId"), run.record)
    return [run for run in latest.values() if run["outcome"] == "failure"]
