"""A new copy is made beside the old one, and takes its place only once it is whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from hornbook._io.folders import replace_folder, staged_replacement
from hornbook.resources.copies import RECORD, Copy
from hornbook_kernel.errors import HornbookError


@contextmanager
def stage_copy(home: Path) -> Iterator[Path]:
    """An empty folder for the next copy, while other processes wait. It is gone afterwards."""
    try:
        home.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(home.with_name(f".{home.name}.lock")), staged_replacement(home) as part:
            _check_owner(home)
            yield part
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
    replace_folder(part, home)


def _check_owner(home: Path) -> None:
    if home.exists() and not (home / RECORD).exists() and any(home.iterdir()):
        message = (
            f"{home} is not a fetched copy, so it is left alone. Move it, or choose another --dir."
        )
        raise HornbookError("file_unwritable", message, 400)
