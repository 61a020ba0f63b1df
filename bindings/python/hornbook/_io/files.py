"""Reading and writing the files that a user names. Every error names the file."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from hornbook._io.text import decode_text
from hornbook_kernel.errors import HornbookError, limit_exceeded
from hornbook_kernel.limits import DOCUMENT_BYTES, MIB, NESTING
from hornbook_kernel.values import Value, parse_json


def read_json(path: str | os.PathLike[str], nesting: int = NESTING) -> Value:
    """The file's JSON. Raises `file_unreadable`, `invalid_json` or `limit_exceeded`."""
    content = read_bytes(path)
    try:
        return parse_json(content, nesting)
    except HornbookError as error:
        raise add_file_name(path, error) from None


def read_text(path: str | os.PathLike[str]) -> str:
    """The file's text. Raises `file_unreadable` or `limit_exceeded`."""
    content = read_bytes(path)
    try:
        return decode_text(content)
    except UnicodeDecodeError:
        raise unreadable_error(path, "Not UTF-8 text; save it as UTF-8") from None


def write_atomically(path: str | os.PathLike[str], content: bytes | Iterable[bytes]) -> None:
    """A reader sees the old file or the whole new one. Raises `file_unwritable`.

    Missing folders are made. A link is written through, and a file keeps its permissions.
    Content that is too large to hold may come in pieces.
    """
    pieces = [content] if isinstance(content, bytes) else content
    with explain_write_errors(path):
        if Path(path).exists() and not Path(path).is_file():
            # A pipe or a device, such as /dev/stdout, must not be replaced.
            with Path(path).open("wb") as device:
                device.writelines(pieces)
        else:
            _replace(Path(os.path.realpath(path)), pieces)


def check_writable(*paths: str | os.PathLike[str] | None) -> None:
    """Raise `file_unwritable` now, before work is paid for that could not be saved.

    Nothing is left behind, and a None is passed over.
    """
    for path in filter(None, paths):
        with explain_write_errors(path):
            target = Path(os.path.realpath(path))
            if target.is_dir():
                raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
            if Path(path).is_file() or not Path(path).exists():
                draft = (
                    next(place for place in target.parents if place.exists()) / make_draft_name()
                )
                draft.touch(exist_ok=False)
                draft.unlink()


def add_file_name(path: str | os.PathLike[str], error: HornbookError) -> HornbookError:
    """The same error, saying which file it is about."""
    return HornbookError(error.code, f"{path}: {error.message}", error.status, error.details)


def unreadable_error(path: str | os.PathLike[str], cause: str | None) -> HornbookError:
    return HornbookError("file_unreadable", f"{path}: {cause}.", 400)


def read_bytes(path: str | os.PathLike[str], most: int = DOCUMENT_BYTES) -> bytes:
    try:
        with Path(path).open("rb") as file:
            if (size := os.fstat(file.fileno()).st_size) <= most:
                content = file.read(size + 1)
                # A pipe has no size to ask for, so the rest of the read is bounded too.
                if len(content) > size:
                    content += file.read(most - size)
                if len(content) <= most:
                    return content
    except OSError as error:
        raise unreadable_error(path, error.strerror) from None
    except ValueError:
        raise unreadable_error(path, "This is not a valid file name") from None
    raise limit_exceeded(f"{path}: Larger than the limit of {most // MIB} MiB.")


def _replace(target: Path, pieces: Iterable[bytes]) -> None:
    if not target.parent.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(make_draft_name())
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def make_draft_name() -> str:
    return f".{secrets.token_hex(8)}.tmp"


@contextmanager
def explain_write_errors(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or "It could not be written"
    except ValueError:
        cause = "This is not a valid file name"
    else:
        return
    raise HornbookError("file_unwritable", f"{path}: {cause}.", 400)
