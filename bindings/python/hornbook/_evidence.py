"""The packages, runs and learners' records in the files and folders that a user names."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Final, Literal, TypeAlias

from hornbook._io.files import add_file_name, unreadable_error
from hornbook._io.packages import open_package
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.evidence.ignored import quoted_values, unreadable_times
from hornbook_kernel.evidence.records import read_record
from hornbook_kernel.formats.kinds import PACKAGE_FORMAT
from hornbook_kernel.values import Map, Value, as_list, as_map, as_maps

Kind: TypeAlias = Literal["package", "run", "record"]
Warn: TypeAlias = Callable[[str], None]
Advance: TypeAlias = Callable[[int], None]
"""Is called as each file or stored row is done, with how many there are known to be."""

# `Store.holds` knows this name too, but importing it takes longer than reading most folders.
_STORE_FILE: Final = "hornbook.sqlite3"
_IGNORED: Final = (
    (unreadable_times, "is not a time like 2027-03-04T09:15:00Z, and counts as no time"),
    (quoted_values, "is text, and is not counted. Write it without quotation marks"),
)


@dataclass(frozen=True, slots=True)
class EvidenceFile:
    path: Path
    kind: Kind
    data: Map
    """A record has already passed `read_record`."""
    listed: bool = False
    """Whether the file holds a list, of which this is one."""


def evidence_files(
    paths: Iterable[str | os.PathLike[str]],
    warn: Warn,
    advance: Advance = lambda total: None,
) -> Iterator[EvidenceFile]:
    """Each document, read one file at a time. A file that lists records gives each of them.

    A folder stands for every `.json` and store under it that is not hidden, sorted. One reached
    twice is read once.
    A stray or unreadable file is an error if it was named, and otherwise a warning.
    A malformed record is always an error.
    """
    given = [Path(path) for path in paths]
    named = {os.path.realpath(path) for path in given}
    files: dict[str, str] = {}
    for path in given:
        is_folder = os.path.isdir(path)  # noqa: PTH112
        for real, name in _files_under(path, warn) if is_folder else [_with_real_path(path)]:
            files.setdefault(real, name)
    total = len(files)
    for real, name in files.items():
        file = Path(name)
        if file.name == _STORE_FILE:
            total = yield from _stored(file, warn, advance, total)
        else:
            yield from _documents(file, real in named, warn)
        advance(total)


def only_records(files: Iterable[EvidenceFile], paths: Iterable[str]) -> Iterator[EvidenceFile]:
    """At least one. Runs and packages often share a folder with records, and are passed over."""
    is_empty = True
    for file in files:
        if file.kind == "record":
            is_empty = False
            yield file
    if is_empty:
        raise bad_request(f"There is no learner's record in {', '.join(paths)}.")


def refuse_overwrite(files: Iterable[EvidenceFile], out: str | None) -> Iterator[EvidenceFile]:
    """The same files, provided that none is `out`, which is about to be written."""
    target = os.path.realpath(out) if out else None
    # A store or a list gives many documents from one path.
    real_path = lru_cache(maxsize=1)(os.path.realpath)
    for file in files:
        if target and real_path(file.path) == target:
            raise bad_request(f"{out}: --out would replace this {file.kind}. Name another file.")
        yield file


def _with_real_path(path: str | Path) -> tuple[str, str]:
    return os.path.realpath(path), str(path)


def _files_under(folder: Path, warn: Warn) -> list[tuple[str, str]]:
    """List each file's real path and its path as found. Texts take far less room than `Path`s."""

    def skip(error: OSError) -> None:
        warn(f"Skipped {unreadable_error(error.filename, error.strerror)}")

    found: list[str] = []
    # What is hidden is a companion that macOS left, or a draft of an export that was killed.
    for parent, folders, names in os.walk(folder, onerror=skip):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += (
            os.path.join(parent, name)  # noqa: PTH118
            for name in names
            if (name.lower().endswith(".json") or name == _STORE_FILE) and not name.startswith(".")
        )
    found.sort(key=lambda name: name.replace(os.sep, "/"))
    return list(map(_with_real_path, found))


def _stored(
    file: Path, warn: Warn, advance: Advance, total: int
) -> Generator[EvidenceFile, None, int]:
    """Give what a server or a gateway has kept, and return `total` with its rows added."""
    try:
        from hornbook._store import Store, evidence
        from hornbook._store.scanning import Scan
    except ImportError:
        raise unreadable_error(file, "Reading a store needs Hornbook's `serve` extra") from None
    with closing(Store.open(file.parent, create=False)) as store:
        if (count := len(store.read_now(evidence.activities))) > 1:
            warn(f"{file}: It holds {count} activities, which are read as one class.")
        rows = Scan(store)
        for _, item in rows:
            yield EvidenceFile(file, item.kind, item.document, listed=True)
            advance(total + rows.count)
    return total + rows.count


def _documents(file: Path, is_named: bool, warn: Warn) -> Iterator[EvidenceFile]:
    try:
        kind, content = _read(file, is_named)
    except HornbookError as error:
        if is_named:
            raise
        warn(f"Skipped {error}")
        return
    if _is_download(content):
        yield from _records(file, as_list(as_map(content).get("records")), warn)
        runs = as_maps(as_map(content).get("runs"))
        yield from (EvidenceFile(file, "run", run, listed=True) for run in runs)
    elif kind == "record":
        yield from _records(file, content, warn)
    else:
        yield EvidenceFile(file, kind, as_map(content))


def _read(file: Path, is_named: bool) -> tuple[Kind, Value]:
    # A pipe that nobody named might never end.
    if not is_named and not os.path.isfile(file):  # noqa: PTH113
        raise unreadable_error(file, "Not a regular file")
    content = open_package(file).document
    if kind := _kind(content):
        return kind, content
    if isinstance(content, list) and (not content or "record" in map(_kind, content)):
        return "record", content
    if _is_download(content):
        return "record", content
    raise bad_request(
        f"{file}: Not a learner's record (with `events` or `turns`), "
        "a run (with `steps`) or a course package."
    )


def _is_download(content: Value) -> bool:
    """Whether this is what the console's "Download the records" saves: records and runs."""
    return as_map(content).get("object") == "course.records"


def _kind(content: Value) -> Kind | None:
    fields = as_map(content)
    if fields.get("format") == PACKAGE_FORMAT:
        return "package"
    if isinstance(fields.get("steps"), list):
        return "run"
    if isinstance(fields.get("events"), list):
        return "record"
    return "record" if "format" not in fields and fields.keys() & {"events", "turns"} else None


def _records(file: Path, content: Value, warn: Warn) -> Iterator[EvidenceFile]:
    is_list = isinstance(content, list)
    for index, record in enumerate(content if isinstance(content, list) else [content]):
        place = f"[{index}]" if is_list else ""
        try:
            learner = read_record(record, place)
        except HornbookError as error:
            raise add_file_name(file, error) from None
        for find, complaint in _IGNORED:
            if found := list(find(learner)):
                first = f"{place}.{found[0]}".removeprefix(".")
                others = f" The same goes for {len(found) - 1:,} more." if len(found) > 1 else ""
                warn(f"{file}: `{first}` {complaint}.{others}")
        yield EvidenceFile(file, "record", as_map(record), is_list)
