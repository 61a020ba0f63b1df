"""The `loop` operation: each decision of the harness loop, over records that it is handed."""

from collections.abc import Callable
from typing import Annotated, Final, TypedDict

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.task_memory import layout, lifecycle
from hornbook_kernel.task_memory.authored import AuthoredFixture, canonical
from hornbook_kernel.task_memory.benchmarks import Benchmark, Benchmarks
from hornbook_kernel.task_memory.evaluation import Conditions, evaluate
from hornbook_kernel.task_memory.packets import Request, prepare
from hornbook_kernel.task_memory.policy import BASELINE, Policy, apply_changes, read_saved_policy
from hornbook_kernel.task_memory.ranking import History, Limit, Query, Ranking, history_of
from hornbook_kernel.task_memory.records import Artifact, Memory
from hornbook_kernel.task_memory.search import SearchRequest, search
from hornbook_kernel.task_memory.shapes import Default, read
from hornbook_kernel.values import Fields, Map, adopt, as_map


class _Given(TypedDict):
    memories: Annotated[list[Memory], Default([])]
    artifacts: Annotated[list[Artifact], Default([])]
    policy: Annotated[Policy, Default({})]


def _history(fields: Fields) -> History:
    given = read(_Given, fields.entries)
    return history_of(given["memories"], given["artifacts"])


def _policy(fields: Fields) -> Policy:
    return apply_changes(BASELINE, read(_Given, fields.entries)["policy"])


def _fixtures(fields: Fields) -> list[Benchmark]:
    return read(Benchmarks, fields.entries)["fixtures"]


def _validity(shape: type, fields: Fields) -> object:
    try:
        return {"valid": True, "record": read(shape, fields.value("record"))}
    except HornbookError as error:
        return {"valid": False, "text": error.message}


def _path(fields: Fields) -> object:
    if "artifact" in fields:
        place = layout.artifact_place(read(Artifact, fields.value("artifact")))
    elif "request" in fields:
        place = layout.run_place(read(SearchRequest, fields.value("request")))
    else:
        memory = read(Memory, fields.value("memory"))
        place = layout.memory_place(memory, shared_with_another_repo=fields.flag("taken"))
    return {"path": "/".join(place)}


def _query(fields: Fields) -> object:
    query, limit = read(Query, fields.value("query")), read(Limit, fields.value("query"))["limit"]
    now = None if fields.value("now") is None else fields.time("now")
    history, ranking = _history(fields), Ranking(query, _policy(fields)["retrieval"], now)
    memories = ranking.memories(history.memories, limit)
    artifacts = ranking.artifacts(history.artifacts, limit)
    return {
        "memories": [{"id": ranked["record"]["id"], **ranked} for ranked in memories],
        "artifacts": [{"id": ranked["record"]["id"], **ranked} for ranked in artifacts],
    }


def _packet(fields: Fields) -> object:
    request = read(Request, fields.value("request"))
    packet = prepare(request, _history(fields), _policy(fields)).packet
    items = packet["verificationChecklist"]
    return {**packet, "text": "\n".join(items), "checklistCount": len(items)}


def _task_start(fields: Fields) -> object:
    request = read(lifecycle.StartRequest, fields.value("request"))
    place = layout.runtime_place("task-start", request)
    context = lifecycle.start_task(request, prepare(request, _history(fields), _policy(fields)))
    return {"path": "/".join(place), "context": context}


def _task_end(fields: Fields) -> object:
    event = read(lifecycle.EndEvent, fields.value("event"))
    artifact = lifecycle.artifact_of(event)
    places = layout.runtime_place("task-end", event), layout.artifact_place(artifact)
    return {
        "paths": ["/".join(place) for place in places],
        "event": event,
        "record": artifact,
        "text": "\n".join(artifact["diagnostics"]),
    }


def _compact(fields: Fields) -> object:
    summary = lifecycle.compact(fields.value("summary"))
    return {"path": "/".join(layout.runtime_place("compaction", summary)), "summary": summary}


def _evaluate(fields: Fields) -> object:
    conditions = read(Conditions, fields.value("request"))
    return evaluate(_fixtures(fields), _history(fields), _policy(fields), conditions)


def _search(fields: Fields) -> object:
    request = read(SearchRequest, fields.value("request"))
    found, held_out = search(request, _fixtures(fields), _history(fields))
    return {"search": found, "heldOut": held_out}


_OPS: Final[dict[str, Callable[[Fields], object]]] = {
    "artifact": lambda fields: _validity(Artifact, fields),
    "memory": lambda fields: _validity(Memory, fields),
    "path": _path,
    "id": lambda fields: {"id": layout.as_segment(fields.text("text"))},
    "policy": lambda fields: read_saved_policy(fields.value("file")),
    "query": _query,
    "packet": _packet,
    "task-start": _task_start,
    "task-end": _task_end,
    "compact": _compact,
    "evaluate": _evaluate,
    "search": _search,
    "fixture": lambda fields: canonical(read(AuthoredFixture, fields.value("fixture"))),
}


def perform(fields: Fields) -> Map:
    if (op := fields.text("op")) not in _OPS:
        message = f"`input.op` must be one of {', '.join(_OPS)}."
        raise HornbookError("unknown_operation", message, 400)
    return as_map(adopt(_OPS[op](fields)))
