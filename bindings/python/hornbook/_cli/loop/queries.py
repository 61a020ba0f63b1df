"""`query-history` and `inspect-retrieval`: ranking what the store holds."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from hornbook._cli.loop import options
from hornbook._cli.options import AsJson

if TYPE_CHECKING:
    from hornbook_kernel.task_memory.ranking import Query, Ranked
    from hornbook_kernel.task_memory.records import Artifact, Memory

_Entries: TypeAlias = "Sequence[Ranked[Memory] | Ranked[Artifact]]"


class _QueryResult(NamedTuple):
    query: "Query"
    memories: _Entries
    artifacts: _Entries
    warnings: list[str]


def query_history(
    data_root: options.DataRoot,
    text: options.Input = None,
    file: options.InputFile = None,
    policy: options.PolicyFile = None,
    as_json: AsJson = False,
) -> None:
    """List the records that best fit a query."""
    from hornbook_kernel.task_memory.ranking import Limit
    from hornbook_kernel.task_memory.shapes import read

    given = options.read_input(text, file)
    limit = read(Limit, given)["limit"]
    found = _find(data_root, given, policy, limit, limit)
    lines = [f"Top memories: {_ids(found.memories)}", f"Top artifacts: {_ids(found.artifacts)}"]
    options.report(as_json, found._asdict(), lines, found.warnings)


def inspect_retrieval(
    data_root: options.DataRoot,
    text: options.Input = None,
    file: options.InputFile = None,
    policy: options.PolicyFile = None,
    as_json: AsJson = False,
) -> None:
    """Show how each record scores against a query, and why."""
    from hornbook_kernel.task_memory.ranking import InspectionCounts
    from hornbook_kernel.task_memory.shapes import read

    given = options.read_input(text, file)
    counts = read(InspectionCounts, given)
    found = _find(data_root, given, policy, counts["maxMemories"], counts["maxArtifacts"])
    inspection = {"selectedMemories": found.memories, "selectedArtifacts": found.artifacts}
    options.report(
        as_json,
        {"query": found.query, "inspection": inspection, "warnings": found.warnings},
        [
            *_scores("Selected memories", "memory", found.memories),
            *_scores("Selected artifacts", "artifact", found.artifacts),
        ],
        found.warnings,
    )


def _find(
    data_root: str, given: object, policy: str | None, memories: int, artifacts: int
) -> _QueryResult:
    from hornbook._io.clock import now
    from hornbook._task_memory.store import Store
    from hornbook_kernel.task_memory.ranking import Query, Ranking
    from hornbook_kernel.task_memory.shapes import read

    query, store = read(Query, given), Store(data_root)
    ranking = Ranking(query, options.read_policy(policy)["retrieval"], now())
    history = store.history()
    return _QueryResult(
        query,
        ranking.memories(history.memories, memories),
        ranking.artifacts(history.artifacts, artifacts),
        store.warnings,
    )


def _ids(entries: _Entries) -> str:
    return ", ".join(entry["record"]["id"] for entry in entries) or "none"


def _scores(heading: str, kind: str, entries: _Entries) -> Iterator[str]:
    yield f"{heading}:" if entries else f"{heading}: none"
    for entry in entries:
        reasons = ", ".join(entry["reasons"])
        yield f"- {entry['record']['id']} ({kind}, score {round(entry['score'], 3):g}): {reasons}"
