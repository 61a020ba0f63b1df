"""Changing a store: one writer at a time, all of a change or none, and no record lost unasked."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Final, NamedTuple

from filelock import FileLock, Timeout

from hornbook._io.files import read_bytes, read_json, write_atomically
from hornbook._task_memory.formatting import json_file
from hornbook._task_memory.store import FORMAT, FORMAT_FILE, VERSION, Store
from hornbook_kernel.errors import HornbookError, limit_exceeded
from hornbook_kernel.limits import DOCUMENT_BYTES, MIB
from hornbook_kernel.task_memory.layout import StorePath, memory_place
from hornbook_kernel.task_memory.records import Memory
from hornbook_kernel.values import as_map, parse_json

_LOCK_SECONDS: Final = 30


class RecordWrite(NamedTuple):
    place: StorePath
    record: object
    may_replace: bool


class WrittenRecord(NamedTuple):
    path: str
    replaced: bool
    """Whether something else was there before."""


def file_records(store: Store, *filings: RecordWrite) -> list[WrittenRecord]:
    with lock_store(store):
        return _write_all(store, filings)


def file_memory(store: Store, memory: Memory, may_replace: bool) -> WrittenRecord:
    place = memory_place(memory)
    with lock_store(store):
        if _belongs_to_other_repo(store.path(place), memory) or _is_in_repo_folder(store, memory):
            place = memory_place(memory, shared_with_another_repo=True)
        return _write_all(store, (RecordWrite(place, memory, may_replace),))[0]


@contextmanager
def lock_store(store: Store) -> Iterator[None]:
    """Hold the store's lock. Readers need none, since a file is only ever replaced whole."""
    try:
        Path(store.path(())).mkdir(parents=True, exist_ok=True)
        with FileLock(store.path((".lock",)), _LOCK_SECONDS):
            if not Path(marker := store.path(FORMAT_FILE)).exists():
                write_atomically(marker, json_file({"format": FORMAT, "version": VERSION}))
            yield
    except Timeout:
        message = (
            f"{store.path(())}: Another command has kept this folder locked for "
            f"{_LOCK_SECONDS} seconds. Try again when it ends."
        )
        raise HornbookError("store_busy", message, 409) from None
    except OSError as error:
        message = f"{error.filename or store.path(())}: {error.strerror}."
        raise HornbookError("file_unwritable", message, 400) from None


def refuse_look_alikes(store: Store, place: StorePath) -> None:
    """`Ada` beside `ada` would be one file once the store is copied to macOS or Windows."""
    for depth, name in enumerate(place):
        folder = store.path(place[:depth])
        names = os.listdir(folder) if Path(folder).is_dir() else []  # noqa: PTH208
        if name not in names:
            for other in names:
                if other.casefold() == name.casefold():
                    message = f"{folder}: {name} differs from {other} only in letter case."
                    raise HornbookError("record_exists", f"{message} Use another id.", 409)


def _write_all(store: Store, filings: tuple[RecordWrite, ...]) -> list[WrittenRecord]:
    changes = [_change(store, filing) for filing in filings]
    with ExitStack() as undoing:
        for path, old, new in changes:
            if new is not None:
                write_atomically(path, new)
                undoing.callback(_put_back, path, old)
        undoing.pop_all()
    return [WrittenRecord(path, old is not None and new is not None) for path, old, new in changes]


def _change(store: Store, filing: RecordWrite) -> tuple[str, bytes | None, bytes | None]:
    """The path, what is there now, and what to write unless the same record is there."""
    refuse_look_alikes(store, filing.place)
    path, new = store.path(filing.place), json_file(filing.record)
    if len(new) > DOCUMENT_BYTES:
        raise limit_exceeded(f"{path}: Would be larger than {DOCUMENT_BYTES // MIB} MiB.")
    if not Path(path).is_file():
        return path, None, new
    old = read_bytes(path)
    with suppress(HornbookError):
        if parse_json(old) == filing.record:
            return path, old, None
    if not filing.may_replace:
        message = f"{path}: Holds a different record. Use another `id`, or add --replace."
        raise HornbookError("record_exists", message, 409)
    return path, old, new


def _put_back(path: str, old: bytes | None) -> None:
    if old is None:
        Path(path).unlink()
    else:
        write_atomically(path, old)


def _belongs_to_other_repo(path: str, memory: Memory) -> bool:
    try:
        return as_map(read_json(path)).get("repoId") not in (None, memory.get("repoId"))
    except HornbookError:
        return False


def _is_in_repo_folder(store: Store, memory: Memory) -> bool:
    """It stays there, even once the other repo's memory is gone."""
    try:
        return Path(store.path(memory_place(memory, shared_with_another_repo=True))).exists()
    except HornbookError:
        # Its repo's id, such as `org/site`, cannot name a folder, and so far has not had to.
        return False
