"""Reading and writing the files that a user names. Every error names the file."""

import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from hornbook_kernel.errors import HornbookError, limit_exceeded
from hornbook_kernel.limits import DOCUMENT_BYTES, MIB, NESTING
from hornbook_kernel.values import Value, parse_json


def read_json(path: str | os.PathLike[str], nesting: int = NESTING) -> Value:
    """The file's JSON. Raises `file_unreadable`, `invalid_json` or `limit_exceeded`."""
    content = read_bytes(path)
    try:
        return parse_json(content, nesting)
    except HornbookError as error:
        raise in_file(path, error) from None


def read_text(path: str | os.PathLike[str]) -> str:
    """The file's UTF-8 text. Raises `file_unreadable` or `limit_exceeded`."""
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise unreadable(path, "Not UTF-8 text; save it as UTF-8") from None


def write_atomically(path: str | os.PathLike[str], content: bytes | Iterable[bytes]) -> None:
    """A reader sees the old file or the whole new one. Raises `file_unwritable`.

    Missing folders are made. A link is written through, and a file keeps its permissions.
    Content that is too large to hold may come in pieces.
    """
    pieces = [content] if isinstance(content, bytes) else content
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A pipe or a device, such as /dev/stdout, must not be replaced.
            with Path(path).open("wb") as device:
                device.writelines(pieces)
        else:
            _replace(Path(os.path.realpath(path)), pieces)
    except OSError as error:
        cause = error.strerror
    except ValueError:
        cause = "No file can have this name"
    else:
        return
    raise HornbookError("file_unwritable", f"{path}: {cause}.", 400)


def in_file(path: str | os.PathLike[str], error: HornbookError) -> HornbookError:
    """The same error, saying which file it is about."""
    return HornbookError(error.code, f"{path}: {error.message}", error.status, error.details)


def unreadable(path: str | os.PathLike[str], cause: str | None) -> HornbookError:
    return HornbookError("file_unreadable", f"{path}: {cause}.", 400)


def read_bytes(path: str | os.PathLike[str], most: int = DOCUMENT_BYTES) -> bytes:
    try:
        with Path(path).open("rb") as file:
            if os.fstat(file.fileno()).st_size <= most:
                # A pipe has no size to ask for, so the read is bounded too.
                content = file.read(most + 1)
                if len(content) <= most:
                    return content
    except OSError as error:
        raise unreadable(path, error.strerror) from None
    except ValueError:
        raise unreadable(path, "No file can have this name") from None
    raise limit_exceeded(f"{path}: Larger than the limit of {most // MIB} MiB.")


def _replace(target: Path, pieces: Iterable[bytes]) -> None:
    if not target.parent.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    file = draft.open("xb")
    try:
        with file:
            if target.exists():
                shutil.copymode(target, draft)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
