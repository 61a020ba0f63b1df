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
    """`name` is how a file is known in a user's own download: by default, its address's end."""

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
        """Ask this about files that a copy can do without. If any is lacking, results say so."""
        named = zip(urls, names or map(_end_of, urls), strict=True)
        if not (has_all := all(self._origin.has(url, name) for url, name in named)):
            self.missing += urls
        return has_all

    def name_among(self, url: str, *names: str) -> str | None:
        """The first of a file's possible names that is there. The web has every name."""
        return next((name for name in names if self._origin.has(url, name)), None)

    def read(self, url: str, *, sha256: str | None = None, name: str | None = None) -> bytes:
        """A whole file, of up to 256 MiB."""
        with self._fetched(url, sha256, name, FILE_BYTES) as file:
            return file.read()

    def open(
        self, url: str, *, sha256: str | None = None, name: str | None = None
    ) -> AbstractContextManager[IO[bytes]]:
        """A file of up to 2 GiB. It is on disk with no name, and gone once it is closed."""
        return self._fetched(url, sha256, name, _STREAM_BYTES)

    def save(self, name: str, content: bytes | str) -> None:
        """Put a file in the copy. Its name may have folders in it."""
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
