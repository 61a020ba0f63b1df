"""`prepare-session`, `task-start`, `task-end` and `compact-session`: one task, start to end."""

from typing import TypedDict

from hornbook._cli.loop import options
from hornbook._cli.options import AsJson


class _Selection(TypedDict):
    selectedMemoryIds: list[str]
    selectedArtifactIds: list[str]


def prepare_session(
    data_root: options.DataRoot,
    text: options.Input = None,
    file: options.InputFile = None,
    policy: options.PolicyFile = None,
    as_json: AsJson = False,
) -> None:
    """Gather the records that fit a new task into a packet. Nothing is stored."""
    from hornbook._task_memory.store import Store
    from hornbook_kernel.task_memory.packets import Request, prepare
    from hornbook_kernel.task_memory.shapes import read

    request, store = read(Request, options.read_input(text, file)), Store(data_root)
    packet = prepare(request, store.history(), options.read_policy(policy)).packet
    kind = f"{packet['taskType']}/{packet['suggestedRoute']}"
    lines = [f"Prepared session packet {packet['id']} ({kind})", f"Selected {_counts(packet)}"]
    options.report(as_json, {"packet": packet, "warnings": store.warnings}, lines, store.warnings)


def task_start(
    data_root: options.DataRoot,
    text: options.Input = None,
    file: options.InputFile = None,
    policy: options.PolicyFile = None,
    as_json: AsJson = False,
) -> None:
    """Gather a packet of records for a task, and record that the task has started."""
    from hornbook._task_memory.store import Store
    from hornbook._task_memory.writing import RecordWrite, file_records
    from hornbook_kernel.task_memory import layout, lifecycle, packets, shapes

    request = shapes.read(lifecycle.StartRequest, options.read_input(text, file))
    place, store = layout.runtime_place("task-start", request), Store(data_root)
    prepared = packets.prepare(request, store.history(), options.read_policy(policy))
    context = lifecycle.start_task(request, prepared)
    (filed,) = file_records(store, RecordWrite(place, context, may_replace=True))
    options.report_replaced(filed)
    event = context["taskStart"]
    kind = f"{event['taskType']}/{event['suggestedRoute']}"
    options.report(
        as_json,
        {
            "filePath": filed.path,
            "taskStart": event,
            "context": context,
            "warnings": store.warnings,
        },
        [
            f"Started task {event['taskId']} with packet {request['packetId']} ({kind})",
            f"Selected {_counts(event)}",
        ],
        store.warnings,
    )


def task_end(
    data_root: options.DataRoot,
    text: options.Input = None,
    file: options.InputFile = None,
    replace: options.Replace = False,
    as_json: AsJson = False,
) -> None:
    """Record how a task ended, and log the result as an artifact."""
    from hornbook._task_memory import store, writing
    from hornbook_kernel.task_memory import layout, lifecycle, shapes

    event = shapes.read(lifecycle.EndEvent, options.read_input(text, file))
    artifact = lifecycle.artifact_of(event)
    # The artifact first: it is the one that is read again, should the machine stop in between.
    logged, ended = writing.file_records(
        store.Store(data_root),
        writing.RecordWrite(layout.artifact_place(artifact), artifact, replace),
        writing.RecordWrite(layout.runtime_place("task-end", event), event, may_replace=True),
    )
    options.report_replaced(ended)
    paths = {"eventFilePath": ended.path, "artifactFilePath": logged.path}
    options.report(
        as_json,
        {**paths, "event": event, "record": artifact},
        [f"Recorded task end {event['id']} as artifact {artifact['id']} ({event['outcome']})"],
    )


def compact_session(
    data_root: options.DataRoot,
    text: options.Input = None,
    file: options.InputFile = None,
    as_json: AsJson = False,
) -> None:
    """Store a shortened summary of a session."""
    from hornbook._task_memory import store, writing
    from hornbook_kernel.task_memory import layout, lifecycle

    summary = lifecycle.compact(options.read_input(text, file))
    filing = writing.RecordWrite(
        layout.runtime_place("compaction", summary), summary, may_replace=True
    )
    (filed,) = writing.file_records(store.Store(data_root), filing)
    options.report_replaced(filed)
    options.report(
        as_json,
        {"filePath": filed.path, "summary": summary},
        [
            f"Compacted task {summary['taskId']} ({summary['suggestedRoute']})",
            f"Kept {_counts(summary)}",
        ],
    )


def _counts(record: _Selection) -> str:
    """Always plural, since scripts read this line."""
    memories, artifacts = len(record["selectedMemoryIds"]), len(record["selectedArtifactIds"])
    return f"{memories} memories and {artifacts} artifacts"
