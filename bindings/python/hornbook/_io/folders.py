"""Writing a folder whole or not at all: by adding to one, or by replacing it."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Final

from hornbook._io.files import explain_write_errors, make_draft_name, write_atomically
from hornbook_kernel.errors import HornbookError

_MAY_RUN: Final = 0o111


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
    with explain_write_errors(folder), ExitStack() as cleanup:
        target = Path(os.path.realpath(folder))
        # Inside the folder if it exists: it may be a volume, or all that the user may write to.
        home = next(place for place in (target, *target.parents) if place.exists())
        scratch = home / make_draft_name()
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


@contextmanager
def staged_replacement(folder: Path) -> Iterator[Path]:
    """Give an empty draft beside `folder`, which `replace_folder` can put in its place.

    Afterwards the folder is the old one or the new one, and nothing else is left. What a killed
    process left is mended first, so the caller must hold a lock.
    """
    draft = _beside(folder, "part")
    _mend(folder)
    try:
        draft.mkdir(parents=True)
        yield draft
    finally:
        _mend(folder)


def replace_folder(draft: Path, folder: Path) -> None:
    """Put the draft from `staged_replacement` in the folder's place."""
    if folder.exists():
        folder.rename(_beside(folder, "old"))
    draft.rename(folder)


def _mend(folder: Path) -> None:
    old = _beside(folder, "old")
    if old.exists() and not folder.exists():
        old.rename(folder)
    for leftover in (_beside(folder, "part"), old):
        if leftover.is_symlink():
            leftover.unlink()
        elif leftover.exists():
            shutil.rmtree(leftover)


def _beside(folder: Path, ending: str) -> Path:
    return folder.with_name(f".{folder.name}.{ending}")


def _move_in(source: Path, folder: Path, scratch: Path, undo: ExitStack) -> None:
    """Each move's undoing is noted before the move, since Ctrl-C may come between the two."""
    for new in sorted(source.iterdir()):
        place = Path(os.path.realpath(folder / new.name))
        with explain_write_errors(place):
            if new.is_dir() and place.is_dir():
                _move_in(new, place, scratch, undo)
                continue
            if new.is_file() and place.exists():
                # A copy, so that a reader never finds the file missing.
                old = Path(shutil.copy2(place, scratch / make_draft_name()))
                new.chmod(old.stat().st_mode | new.stat().st_mode & _MAY_RUN)
                undo.callback(old.replace, place)
            else:
                undo.callback(_move_back, place, new)
            new.replace(place)


def _move_back(place: Path, new: Path) -> None:
    if not new.exists():
        place.replace(new)
