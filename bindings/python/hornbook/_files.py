"""Reading the files that a user names. Every error names the file."""

import os
from pathlib import Path

from hornbook_kernel.errors import HornbookError, limit_exceeded
from hornbook_kernel.limits import DOCUMENT_BYTES, MIB, NESTING
from hornbook_kernel.values import Value, parse_json


def read_json(path: str | os.PathLike[str], nesting: int = NESTING) -> Value:
    """The file's JSON. Raises `file_unreadable`, `invalid_json` or `limit_exceeded`."""
    content = _read_bytes(path)
    try:
        return parse_json(content, nesting)
    except HornbookError as error:
        raise in_file(path, error) from None


def read_text(path: str | os.PathLike[str]) -> str:
    """The file's UTF-8 text. Raises `file_unreadable` or `limit_exceeded`."""
    try:
        return _read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise unreadable(path, "Not UTF-8 text; save it as UTF-8") from None


def in_file(path: str | os.PathLike[str], error: HornbookError) -> HornbookError:
    """The same error, saying which file it is about."""
    return HornbookError(error.code, f"{path}: {error.message}", error.status, error.details)


def unreadable(path: str | os.PathLike[str], cause: str | None) -> HornbookError:
    return HornbookError("file_unreadable", f"{path}: {cause}.", 400)


def _read_bytes(path: str | os.PathLike[str]) -> bytes:
    try:
        with Path(path).open("rb") as file:
            if os.fstat(file.fileno()).st_size <= DOCUMENT_BYTES:
                # A pipe has no size to ask for, so the read is bounded too.
                content = file.read(DOCUMENT_BYTES + 1)
                if len(content) <= DOCUMENT_BYTES:
                    return content
    except OSError as error:
        raise unreadable(path, error.strerror) from None
    except ValueError:
        raise unreadable(path, "No file can have this name") from None
    raise limit_exceeded(f"{path}: Larger than the limit of {DOCUMENT_BYTES // MIB} MiB.")
