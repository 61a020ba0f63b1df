"""What a connector's `fetch` is handed: the makers' files to read, and a folder to save in."""

import hashlib
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, Final, Protocol, TypeAlias
from urllib.parse import unquote, urlsplit

from hornbook.resources.copies import FILE_BYTES, RECORD, FetchedFile
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import MIB

_STREAM_BYTES: Final = 2048 * MIB

OnProgress: TypeAlias = Callable[[str, int, int | None], None]
"""Given an address or path, the bytes so far, and their total if known. Each file starts at 0."""
Body: TypeAlias = tuple[Iterable[bytes], int | None]
"""A file's blocks, and its size if that is known."""


class Origin(Protocol):
    """Where the makers' files come from: the web, or the user's own download."""

    def has(self, url: str, name: str) -> bool: ...

    def place(self, url: str, name: str) -> str:
        """Where it is read from, to tell the user."""

    def open(self, url: str, name: str) -> AbstractContextManager[Body]: ...

    def differs(self, url: str, found: str, pinned: str) -> None:
        """Told that a file's hash is not the pinned one. It may raise."""

    def close(self) -> None: ...


class Source:
    """A connector's `fetch` uses this to read the makers' files and to save the copy.

    The files come from the web, or from a download that the user made. In such a download a file is
    found by its `name`, which is by default the last part of its address.
    """

    def __init__(
        self, origin: Origin, folder: Path, options: Mapping[str, str], on_progress: OnProgress
    ) -> None:
        self.options = options
        """The connector's `fetch_options`, as they were settled."""
        self.files: list[FetchedFile] = []
        self.missing: list[str] = []
        self.saved: dict[str, str] = {}
        self._origin, self._folder, self._on_progress = origin, folder, on_progress

    def has(self, *urls: str, names: Iterable[str] = ()) -> bool:
        """Return whether all these files are there. Use it for files that a copy can do without.

        If one is missing, results from the copy say so.
        """
        named = zip(urls, names or map(_end_of, urls), strict=True)
        if not (has_all := all(self._origin.has(url, name) for url, name in named)):
            self.missing += urls
        return has_all

    def name_among(self, url: str, *names: str) -> str | None:
        """Return the first of a file's possible names that is in the user's download.

        When the files come from the web, that is always the first name.
        """
        return next((name for name in names if self._origin.has(url, name)), None)

    def read(self, url: str, *, sha256: str | None = None, name: str | None = None) -> bytes:
        """Read a whole file of up to 256 MiB."""
        with self._fetched(url, sha256, name, FILE_BYTES) as file:
            return file.read()

    def open(
        self, url: str, *, sha256: str | None = None, name: str | None = None
    ) -> AbstractContextManager[IO[bytes]]:
        """Open a file of up to 2 GiB.

        It is kept in a temporary file, which is removed on closing.
        """
        return self._fetched(url, sha256, name, _STREAM_BYTES)

    def save(self, name: str, content: bytes | str) -> None:
        """Save a file in the copy. Its name may include folders."""
        path = self._folder / name
        if self._folder.resolve() not in path.resolve().parents or name == RECORD:
            message = f"A connector cannot save `{name}`: that is no file of its own folder."
            raise HornbookError("resource_path", message, 500)
        content = content.encode() if isinstance(content, str) else content
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        self.saved[name] = hashlib.sha256(content).hexdigest()

    @contextmanager
    def _fetched(
        self, url: str, pinned: str | None, name: str | None, most: int
    ) -> Iterator[IO[bytes]]:
        # Not in the system's temporary folder, which may be in memory.
        with tempfile.TemporaryFile(dir=self._folder) as file:
            found = self._receive(url, name or _end_of(url), file, most)
            if pinned and found != pinned:
                self._origin.differs(url, found, pinned)
            as_pinned = found == pinned if pinned else None
            self.files.append(
                {"url": url, "bytes": file.tell(), "sha256": found, "as_pinned": as_pinned}
            )
            file.seek(0)
            yield file

    def _receive(self, url: str, name: str, file: IO[bytes], most: int) -> str:
        place = self._origin.place(url, name)
        message = f"{place} is larger than the limit of {most // MIB:,} MiB."
        too_large = HornbookError("resource_too_large", message, 502)
        digest = hashlib.sha256()
        self._on_progress(place, 0, None)
        with self._origin.open(url, name) as (blocks, size):
            if size is not None and size > most:
                raise too_large
            for block in filter(None, blocks):
                if file.tell() + len(block) > most:
                    raise too_large
                digest.update(block)
                file.write(block)
                self._on_progress(place, file.tell(), size)
        return digest.hexdigest()


def _end_of(url: str) -> str:
    return unquote(urlsplit(url).path.rstrip("/").rpartition("/")[2])
