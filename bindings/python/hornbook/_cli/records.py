"""`hornbook records export` and `hornbook forget`: taking things out of a store."""

from collections import Counter
from contextlib import closing
from typing import TYPE_CHECKING, Annotated, Final

import typer

from hornbook._cli import options
from hornbook._cli.extras import require_store
from hornbook._cli.printing import complain, say, say_json
from hornbook._cli.progress import bar_if_several
from hornbook._cli.results import counted
from hornbook._io.files import write_atomically
from hornbook._io.folders import staged_folder
from hornbook_kernel.errors import HornbookError, bad_request

if TYPE_CHECKING:
    from hornbook._store import Store

_SPACE_NOT_CLEARED: Final = (
    "The data is removed, and no query can read it. Because the database is in use, its bytes "
    "stay in the database's files until that space is reused. To clear them now, stop the "
    "servers and run this again, connected directly and not through a connection pooler."
)
_BY_NAME: Final = "To forget a learner by name, find them under People in the console."


def export(
    out: Annotated[
        str, typer.Option(metavar="FOLDER", help="The folder to write. It must be new or empty.")
    ],
    data_dir: options.DataDir = None,
    database_url: options.DatabaseUrl = None,
    activity: Annotated[
        str | None,
        typer.Option(
            "--activity",
            "--course",
            metavar="ID",
            help="Export only this course, agent or activity. Name a course's activity as "
            "COURSE/KEY.",
        ),
    ] = None,
    learner: Annotated[
        str | None,
        typer.Option(
            metavar="ID",
            help="Export all of one learner's data instead, as JSON and as a web page.",
        ),
    ] = None,
) -> None:
    """Export what a server or gateway stored, as files for view, suggest, measure and xapi."""
    if learner is not None:
        if activity is not None:
            raise bad_request("--learner gives all of one learner's data, so leave out --activity.")
        with closing(_open(data_dir, database_url)) as store:
            _export_learner(store, learner, out)
        return
    with closing(_open(data_dir, database_url)) as store, bar_if_several("Exporting") as advance:
        from hornbook._store.exporting import export_evidence

        written = export_evidence(store, out, activity, advance)
    for folder, (records, runs) in written.items():
        say(f"{folder}: {counted(records, 'record')}, {counted(runs, 'run')}")
    if not written:
        complain("The store holds no records or runs.")


def _export_learner(store: "Store", code_or_id: str, out: str) -> None:
    from hornbook._pages.learner_work import render_learner_page
    from hornbook._store import learner_data, learners, library
    from hornbook._store.exporting import check_is_empty

    check_is_empty(out)
    known = store.read_now(learners.find_by_code_or_id, code_or_id)
    if known[1:]:
        raise bad_request("Learners in several courses have that code. Give the learner's id.")
    document, kept = store.read_now(learner_data.read_all, known[0].id if known else code_or_id)
    if not learner_data.holds_anything(document):
        raise bad_request(
            "Nothing is kept under that code or id. To find a learner by name, use the console."
        )
    package = store.read_now(library.document_of_course, known[0].course) if known else {}
    files = {
        "learner.json": learner_data.as_bytes(document),
        "learner.html": render_learner_page(document, kept, package).encode(),
    }
    with staged_folder(out) as draft:
        draft.chmod(0o700)
        for name, content in files.items():
            write_atomically(draft / name, content)
    say(f"{out}: {' and '.join(files)}")


def forget(
    learner: Annotated[
        str,
        typer.Argument(
            help="The learner's personal code, or their id as it appears in records or as an app "
            "sends it."
        ),
    ],
    data_dir: options.DataDir = None,
    database_url: options.DatabaseUrl = None,
    memory_dir: Annotated[
        str | None,
        typer.Option(
            metavar="FOLDER", help="Also remove the learner's memory file from this folder."
        ),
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
    ids, courses, elsewhere = {learner}, list[str](), list[str]()
    if memory_dir is None or data_dir or database_url:
        with closing(_open(data_dir, database_url)) as store:
            from hornbook._store import learners, retention

            for known in store.run_now(learners.find_by_code_or_id, learner):
                ids.add(known.id)
                courses.append(known.course)
                elsewhere += store.run_now(learners.other_courses_naming, known)
            for id in ids:
                rows.update(retention.forget_in_steps(store, id))
            if not store.erase_deleted(may_rewrite=True):
                complain(_SPACE_NOT_CLEARED)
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
        also = {"name_also_in": elsewhere} if elsewhere else {}
        say_json({"object": "learner.forgotten", "learner": learner, "removed": counts, **also})
    elif found:
        kinds = [*(f"course {code}" for code in courses), *(f"{k} {n}" for k, n in removed.items())]
        say("Removed: " + ", ".join(kinds))
        if elsewhere:
            say(f"That name is still in these courses: {', '.join(elsewhere)}.")
    if not found:
        complain(f"Nothing is kept under that code or id. {_BY_NAME}")
        raise typer.Exit(1)


def _open(data_dir: str | None, database_url: str | None) -> "Store":
    if not (data_dir or database_url):
        raise bad_request("Name the store, with --data-dir or --database-url.")
    require_store(database_url)
    from hornbook._store import Store

    return Store.open(data_dir, database_url, create=False)
