"""Reading a folder of records, one file at a time and in store order (spec/loop.md)."""

import json
import os
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Final, TypeVar

from hornbook._io.files import read_bytes
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.task_memory.shapes import read

_Record = TypeVar("_Record")

_USUAL_SIZE: Final = 32_768
_READ_ONLY: Final = os.O_RDONLY | getattr(os, "O_BINARY", 0)


def records_in(
    folder: str, shape: type[_Record], skip: Callable[[str, str], None]
) -> Iterator[_Record]:
    """`skip` is given the path of whatever cannot be used, and the cause."""
    for entry in _json_files(folder, skip):
        try:
            record = read(shape, json.loads(_content(entry)))
        except (OSError, ValueError, RecursionError, HornbookError) as error:
            path = os.fsdecode(entry.path)
            skip(path, _cause(error).removeprefix(f"{path}: "))
        else:
            yield record


def _json_files(folder: str, skip: Callable[[str, str], None]) -> Iterator[os.DirEntry[bytes]]:
    def entries(path: bytes) -> list[os.DirEntry[bytes]]:
        try:
            return sorted(os.scandir(path), key=attrgetter("name"), reverse=True)
        except OSError as error:
            # A missing folder is empty, but a link to one, on a disk that is away, is not.
            if os.path.lexists(path) or not isinstance(error, FileNotFoundError):
                skip(os.fsdecode(path), _cause(error))
            return []

    # Names as bytes, since store order is by byte.
    waiting = entries(os.fsencode(folder))
    while waiting:
        entry = waiting.pop()
        if entry.is_dir(follow_symlinks=False):
            waiting += entries(entry.path)
        elif entry.name.endswith(b".json"):
            yield entry


def _content(entry: os.DirEntry[bytes]) -> bytes:
    """A small file takes three system calls, which is most of what a large store costs."""
    if not entry.is_file():
        # Opening a pipe would wait for ever.
        raise OSError(None, "A link that leads nowhere, or not a regular file")
    descriptor = os.open(entry.path, _READ_ONLY)
    try:
        content = os.read(descriptor, _USUAL_SIZE)
    finally:
        os.close(descriptor)
    return content if len(content) < _USUAL_SIZE else read_bytes(os.fsdecode(entry.path))


def _cause(error: Exception) -> str:
    match error:
        case HornbookError():
            return error.message
        case OSError():
            return f"{error.strerror}."
        case RecursionError():
            return "Its JSON is nested too deeply."
    return f"This is not JSON: {error}."
