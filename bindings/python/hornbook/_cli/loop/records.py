"""`log-artifact` and `promote-memory`: putting one record in the store."""

from hornbook._cli.loop import options
from hornbook._cli.options import AsJson


def log_artifact(
    data_root: options.DataRoot,
    text: options.Input = None,
    file: options.InputFile = None,
    replace: options.Replace = False,
    as_json: AsJson = False,
) -> None:
    """Record what a task did."""
    from hornbook._task_memory.store import Store
    from hornbook._task_memory.writing import RecordWrite, file_records
    from hornbook_kernel.task_memory.layout import artifact_place
    from hornbook_kernel.task_memory.records import Artifact
    from hornbook_kernel.task_memory.shapes import read

    artifact = read(Artifact, options.read_input(text, file))
    (filed,) = file_records(
        Store(data_root), RecordWrite(artifact_place(artifact), artifact, replace)
    )
    options.report(
        as_json,
        {"recordId": artifact["id"], "filePath": filed.path, "record": artifact},
        [f"Logged artifact {artifact['id']} ({artifact['outcome']})"],
    )


def promote_memory(
    data_root: options.DataRoot,
    text: options.Input = None,
    file: options.InputFile = None,
    replace: options.Replace = False,
    as_json: AsJson = False,
) -> None:
    """Save a lesson learned, for one task, one repo or all repos."""
    from hornbook._task_memory.store import Store
    from hornbook._task_memory.writing import file_memory
    from hornbook_kernel.task_memory.records import Memory
    from hornbook_kernel.task_memory.shapes import read

    memory = read(Memory, options.read_input(text, file))
    filed = file_memory(Store(data_root), memory, replace)
    options.report(
        as_json,
        {"memoryId": memory["id"], "filePath": filed.path, "memory": memory},
        [f"Promoted memory {memory['id']} ({memory['scope']})"],
    )
