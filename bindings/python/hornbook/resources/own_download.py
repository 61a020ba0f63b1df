"""The makers' files, from what the user downloaded: a file, a folder or a zip of a folder."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Final, NoReturn
from urllib.parse import unquote

from hornbook._io.files import unreadable_error
from hornbook.resources.source import Body
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import MIB

# What a browser or a mirroring tool adds to the name of what it saves.
_ADDED_ENDINGS: Final = ("", ".txt", ".html", ".htm", "/index.html")
# The last two are an entry with a password, and an unknown way of packing.
_READ_FAULTS: Final = (
    *(OSError, ValueError, EOFError, zlib.error, zipfile.BadZipFile),
    *(RuntimeError, NotImplementedError),
)


class OwnDownload:
    """A file is found by its name. Of several, the one whose path ends most like its address."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._is_zip = path.suffix.lower() == ".zip" and path.is_file()
        self._is_taken = False
        with self._reading(path):
            self._names = self._listed()

    def has(self, url: str, name: str) -> bool:
        return self._find(url, name) is not None or (self._is_zip and self._path.name == name)

    def place(self, url: str, name: str) -> str:
        return str(self._path / (self._find(url, name) or ""))

    @contextmanager
    def open(self, url: str, name: str) -> Iterator[Body]:
        found = self._find(url, name)
        if found is None and not self._take_whole(name):
            message = f"{self._path} holds no {name}."
            advice = f"Download {url} and put it, under that name, in one folder with the rest."
            raise HornbookError("resource_file_missing", message, 400, [advice])
        path = self._path / (found or "")
        with ExitStack() as opened:
            with self._reading(path):
                if found and self._is_zip:
                    archive = opened.enter_context(zipfile.ZipFile(self._path))
                    file, size = archive.open(found), archive.getinfo(found).file_size
                else:
                    file, size = path.open("rb"), path.stat().st_size
            yield self._blocks(opened.enter_context(file), path), size or None

    def differs(self, url: str, found: str, pinned: str) -> None:
        """A file saved again has another hash and the same data. Results carry a caveat."""

    def close(self) -> None:
        """Each file is closed as it is read."""

    def _listed(self) -> list[str]:
        if self._is_zip:
            with zipfile.ZipFile(self._path) as archive:
                return [name for name in archive.namelist() if not name.endswith("/")]
        if not self._path.is_dir():
            self._path.stat()
            return []
        names = []
        for parent, folders, files in os.walk(self._path):
            folders[:] = [name for name in folders if not name.startswith(".")]
            names += [Path(parent, name).relative_to(self._path).as_posix() for name in files]
        return names

    def _take_whole(self, name: str) -> bool:
        """A lone file stands for the first that is asked for, whatever it was saved as."""
        is_lone = not self._path.is_dir() and (name.endswith(".zip") or not self._is_zip)
        was_taken, self._is_taken = self._is_taken, True
        return is_lone and not was_taken

    def _find(self, url: str, name: str) -> str | None:
        endings = tuple(f"/{name}{added}".casefold() for added in _ADDED_ENDINGS)
        top, address = self._path.as_posix(), unquote(url).casefold()[::-1]
        likeness = {
            each: os.path.commonprefix([address, path[::-1]]).count("/")  # noqa: RUF071
            for each in self._names
            if (path := f"{top}/{each}".replace("\\", "/").casefold()).endswith(endings)
        }
        best = [each for each in likeness if likeness[each] == max(likeness.values())]
        if len(best) > 1:
            self._ambiguous(name, sorted(best))
        return best[0] if best else None

    def _ambiguous(self, name: str, found: list[str]) -> NoReturn:
        message = f"{self._path} holds more than one {name}: {found[0]} and {found[1]}."
        advice = "Give --from the folder or the file that you mean."
        raise HornbookError("resource_file_missing", message, 400, [advice])

    def _blocks(self, file: IO[bytes], path: Path) -> Iterator[bytes]:
        with self._reading(path):
            yield from iter(partial(file.read, MIB), b"")

    @contextmanager
    def _reading(self, path: Path) -> Iterator[None]:
        try:
            yield
        except _READ_FAULTS as error:
            raise unreadable_error(path, getattr(error, "strerror", None) or str(error)) from None
