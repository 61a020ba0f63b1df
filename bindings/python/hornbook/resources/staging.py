"""A new copy is made beside the old one, and takes its place only once it is whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from hornbook.resources.copies import RECORD, Copy
from hornbook_kernel.errors import HornbookError


@contextmanager
def held(home: Path) -> Iterator[Path]:
    """An empty folder for the next copy, while other processes wait. It is gone afterwards."""
    part, old = _beside(home, "part"), _beside(home, "old")
    try:
        home.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(_beside(home, "lock")):
            # A process that was killed had no chance to do this.
            _tidy(home, part, old)
            try:
                _check_owner(home)
                part.mkdir()
                yield part
            finally:
                _tidy(home, part, old)
    except OSError as error:
        message = f"{error.filename or home}: {error.strerror or error}. Choose another --dir."
        raise HornbookError("file_unwritable", message, 400) from None


def put_in_place(part: Path, home: Path, earlier: Copy | None) -> None:
    """Files that the user added to the earlier copy, such as fitted parameters, come along."""
    if earlier is not None:
        for path in filter(Path.is_file, home.rglob("*")):
            name = path.relative_to(home).as_posix()
            if name not in earlier.saved and not (part / name).exists():
                (part / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(path, part / name)
    if home.exists():
        home.rename(_beside(home, "old"))
    part.rename(home)


def _tidy(home: Path, part: Path, old: Path) -> None:
    if old.exists() and not home.exists():
        old.rename(home)
    for leftover in (part, old):
        if leftover.is_symlink():
            leftover.unlink()
        elif leftover.exists():
            shutil.rmtree(leftover)


def _check_owner(home: Path) -> None:
    if home.exists() and not (home / RECORD).exists() and any(home.iterdir()):
        message = (
            f"{home} is not a fetched copy, so it is left alone. Move it, or choose another --dir."
        )
        raise HornbookError("file_unwritable", message, 400)


def _beside(home: Path, ending: str) -> Path:
    return home.with_name(f".{home.name}.{ending}")
