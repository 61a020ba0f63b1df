"""Reading and writing the files that a user names. Every error names the file."""

import errno
import json
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Final

from hornbook_kernel.errors import HornbookError, limit_exceeded
from hornbook_kernel.limits import DOCUMENT_BYTES, MIB, NESTING
from hornbook_kernel.values import Value, parse_json

_MAY_RUN: Final = 0o111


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
        return decoded(content)
    except UnicodeDecodeError:
        raise unreadable_error(path, "Not UTF-8 text; save it as UTF-8") from None


def decoded(content: bytes, errors: str = "strict") -> str:
    """Text is saved in the same ways as JSON: UTF-8 or UTF-16, with or without a mark."""
    return content.decode(json.detect_encoding(content), errors)


def write_atomically(path: str | os.PathLike[str], content: bytes | Iterable[bytes]) -> None:
    """A reader sees the old file or the whole new one. Raises `file_unwritable`.

    Missing folders are made. A link is written through, and a file keeps its permissions.
    Content that is too large to hold may come in pieces.
    """
    pieces = [content] if isinstance(content, bytes) else content
    with _writing(path):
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
        with _writing(path):
            target = Path(os.path.realpath(path))
            if target.is_dir():
                raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
            if Path(path).is_file() or not Path(path).exists():
                draft = next(place for place in target.parents if place.exists()) / _draft_name()
                draft.touch(exist_ok=False)
                draft.unlink()


def write_folder(folder: str | os.PathLike[str], files: Mapping[str, bytes]) -> None:
    """Write all of these files, by their paths in the folder, or none. See `staged_folder`."""
    with staged_folder(folder) as draft:
        for name, content in files.items():
            write_atomically(draft / name, content)


@contextmanager
def staged_folder(folder: str | os.PathLike[str]) -> Iterator[Path]:
    """An empty draft to fill. When the block ends well, what it holds is put in `folder`.

    A new folder appears in one step. One that exists keeps its other files, and is as it was
    after any failure or interruption. Raises `file_unwritable`.
    """
    with _writing(folder), ExitStack() as cleanup:
        target = Path(os.path.realpath(folder))
        # Inside the folder if it exists: it may be a volume, or all that the user may write to.
        home = next(place for place in (target, *target.parents) if place.exists())
        scratch = home / _draft_name()
        cleanup.callback(shutil.rmtree, scratch, ignore_errors=True)
        draft = scratch / "new" / target.relative_to(home)
        draft.mkdir(parents=True)
        try:
            yield draft
        except HornbookError as error:
            message = error.message.replace(str(draft), str(Path(folder)))
            raise HornbookError(error.code, message, error.status, error.details) from None
        with ExitStack() as undo:
            _move_in(scratch / "new", home, scratch, undo)
            undo.pop_all()


def add_file_name(path: str | os.PathLike[str], error: HornbookError) -> HornbookError:
    """The same error, saying which file it is about."""
    return HornbookError(error.code, f"{path}: {error.message}", error.status, error.details)


def unreadable_error(path: str | os.PathLike[str], cause: str | None) -> HornbookError:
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
        raise unreadable_error(path, error.strerror) from None
    except ValueError:
        raise unreadable_error(path, "No file can have this name") from None
    raise limit_exceeded(f"{path}: Larger than the limit of {most // MIB} MiB.")


def _replace(target: Path, pieces: Iterable[bytes]) -> None:
    if not target.parent.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(_draft_name())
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


def _move_in(source: Path, folder: Path, scratch: Path, undo: ExitStack) -> None:
    """Each move's undoing is noted before the move, since Ctrl-C may come between the two."""
    for new in sorted(source.iterdir()):
        place = Path(os.path.realpath(folder / new.name))
        with _writing(place):
            if new.is_dir() and place.is_dir():
                _move_in(new, place, scratch, undo)
                continue
            if new.is_file() and place.exists():
                # A copy, so that a reader never finds the file missing.
                old = Path(shutil.copy2(place, scratch / _draft_name()))
                new.chmod(old.stat().st_mode | new.stat().st_mode & _MAY_RUN)
                undo.callback(old.replace, place)
            else:
                undo.callback(_move_back, place, new)
            new.replace(place)


def _move_back(place: Path, new: Path) -> None:
    if not new.exists():
        place.replace(new)


def _draft_name() -> str:
    return f".{secrets.token_hex(8)}.tmp"


@contextmanager
def _writing(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or "It could not be written"
    except ValueError:
        cause = "No file can have this name"
    else:
        return
    raise HornbookError("file_unwritable", f"{path}: {cause}.", 400)
