"""`hornbook records export` and `hornbook forget`: taking things out of a store."""

from collections import Counter
from contextlib import closing
from typing import TYPE_CHECKING, Annotated, Final

import typer

from hornbook._cli import options
from hornbook._cli.extras import require_store
from hornbook._cli.printing import complain, say, say_json
from hornbook._cli.results import counted
from hornbook_kernel.errors import HornbookError, bad_request

if TYPE_CHECKING:
    from hornbook._store import Store

_BY_NAME: Final = "To forget a learner by name, find them under People in the console."


def export(
    out: Annotated[str, typer.Option(metavar="FOLDER", help="Where to write. It must be empty.")],
    data_dir: options.DataDir = None,
    database_url: options.DatabaseUrl = None,
    activity: Annotated[
        str | None,
        typer.Option(
            "--activity",
            "--course",
            metavar="ID",
            help="Only this course, COURSE/KEY, agent or activity.",
        ),
    ] = None,
) -> None:
    """Write what a server or gateway kept as files for view, suggest, measure and xapi."""
    with closing(_open(data_dir, database_url)) as store:
        from hornbook._store.exporting import export_evidence

        written = store.read_now(export_evidence, out, activity)
    for folder, (records, runs) in written.items():
        say(f"{folder}: {counted(records, 'record')}, {counted(runs, 'run')}")
    if not written:
        complain("The store holds no records or runs.")


def forget(
    learner: Annotated[
        str, typer.Argument(help="The learner's code, or their id in records or as apps send it.")
    ],
    data_dir: options.DataDir = None,
    database_url: options.DatabaseUrl = None,
    memory_dir: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Remove their memory file here too.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Remove everything that is kept about one learner. Exits with 1 if there was nothing."""
    from hornbook.services import MemoryFiles
    from hornbook_kernel.memory import check_learner

    try:
        check_learner(learner)
    except HornbookError:
        raise bad_request(f"That is not a code, such as K7MP-2XQ9, or an id. {_BY_NAME}") from None
    rows = Counter[str]()
    ids, courses = {learner}, list[str]()
    if memory_dir is None or data_dir or database_url:
        with closing(_open(data_dir, database_url)) as store:
            from hornbook._store import learners, retention

            for known in store.run_now(learners.find_by_code_or_id, learner):
                ids.add(known.id)
                courses.append(known.course)
            for id in ids:
                rows.update(store.run_now(retention.forget, id))
            store.erase_deleted()
    files = 0 if memory_dir is None else sum(map(MemoryFiles(memory_dir).forget, ids))
    removed = {
        "conversations": rows["conversations"],
        "runs": rows["runs"],
        "records": rows["records"],
        "memory": rows["memories"] + files,
        "gateway": rows["gateway"],
    }
    found = files or rows.total()
    if as_json:
        counts = {"courses": courses, **removed}
        say_json({"object": "learner.forgotten", "learner": learner, "removed": counts})
    elif found:
        kinds = [*(f"course {code}" for code in courses), *(f"{k} {n}" for k, n in removed.items())]
        say("Removed: " + ", ".join(kinds))
    if not found:
        complain(f"Nothing is kept under that code or id. {_BY_NAME}")
        raise typer.Exit(1)


def _open(data_dir: str | None, database_url: str | None) -> "Store":
    if not (data_dir or database_url):
        raise bad_request("Name the store, with --data-dir or --database-url.")
    require_store(database_url)
    from hornbook._store import Store

    return Store.open(data_dir, database_url, create=False)
