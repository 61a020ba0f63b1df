"""The `search_knowledge` service: reads each file once, and keeps what it has indexed."""

import asyncio
import os
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, TypeVar, TypeVarTuple

from hornbook._io.packages import FILE_BYTES, Document, Package, open_package, read_inside
from hornbook.services import web
from hornbook.services.knowledge.contents import passages_of
from hornbook.services.knowledge.folders import folder_files
from hornbook_kernel.errors import HornbookError, limit_exceeded
from hornbook_kernel.knowledge import Index, Passage
from hornbook_kernel.knowledge.bases import BaseFile, base_files, unreadable_file
from hornbook_kernel.limits import MIB
from hornbook_kernel.requests import KnowledgeRequest
from hornbook_kernel.values import adopt

_T = TypeVar("_T")
_Arguments = TypeVarTuple("_Arguments")

_SEARCH_BYTES: Final = 64 * MIB
_DOWNLOAD_MS: Final = 20_000


@dataclass(frozen=True, slots=True)
class _Contents:
    size: int
    passages: list[Passage]


class PackageKnowledge:
    """The service for a package that is already open."""

    def __init__(self, package: Package, folders: Mapping[str, str | os.PathLike[str]]) -> None:
        self._package = package
        self._folders = {base: Path(folder).absolute() for base, folder in folders.items()}
        self._listed = {base: folder_files(base, folder) for base, folder in self._folders.items()}
        self._contents: dict[BaseFile, _Contents] = {}
        self._indexes: dict[tuple[str, ...], Index] = {}
        self._indexing = threading.Lock()

    async def __call__(self, request: KnowledgeRequest, /) -> list[dict[str, Any]]:
        bases = tuple(request.knowledge_bases)
        if bases not in self._indexes:
            files = await _run_on_thread(self._files, bases)
            await self._read_all(files, min(request.timeout_ms or _DOWNLOAD_MS, _DOWNLOAD_MS))
            await _run_on_thread(self._index, bases, files)
        search = self._indexes[bases].search
        return await _run_on_thread(search, request.query, request.top_k, request.min_score)

    def _files(self, bases: tuple[str, ...]) -> list[BaseFile]:
        """A file in several bases is searched once, under the first."""
        package = adopt(self._package.document)
        files: dict[str, BaseFile] = {}
        for base in bases:
            for file in self._listed.get(base) or base_files(package, base):
                files.setdefault(file.source.ref, file)
        return list(files.values())

    async def _read_all(self, files: list[BaseFile], download_ms: int) -> None:
        size = 0
        for file in files:
            if file not in self._contents:
                self._contents[file] = await self._read(file, download_ms)
            size += self._contents[file].size
            if size > _SEARCH_BYTES:
                raise limit_exceeded(
                    f'With the knowledge base "{file.source.base}", the files of one search '
                    f"are over the limit of {_SEARCH_BYTES // MIB} MiB."
                )

    async def _read(self, file: BaseFile, download_ms: int) -> _Contents:
        source = file.source
        try:
            content = await self._bytes(file, download_ms)
            return _Contents(len(content), await _run_on_thread(passages_of, file, content))
        except HornbookError as error:
            message = f'The file "{source.ref}" of knowledge base "{source.base}": {error.message}'
            if error.code.startswith("http_"):
                raise HornbookError(error.code, message, error.status) from None
            raise unreadable_file(message) from None

    async def _bytes(self, file: BaseFile, download_ms: int) -> bytes:
        if file.path is not None:
            if folder := self._folders.get(file.source.base):
                return await _run_on_thread(read_inside, folder, file.path)
            return await _run_on_thread(self._package.read, file.path)
        if file.source.url is None:
            raise unreadable_file("It has neither a `path` nor a `url`.")
        found = await web.download(file.source.url, most_bytes=FILE_BYTES, timeout_ms=download_ms)
        return found.content

    def _index(self, bases: tuple[str, ...], files: list[BaseFile]) -> None:
        with self._indexing:
            if bases not in self._indexes:
                self._indexes[bases] = Index((f.source, self._contents[f].passages) for f in files)


class Knowledge(PackageKnowledge):
    """A knowledge service that searches a course package's files, or folders of your own.

    `folders` maps a knowledge base's name to a folder to search in its place. The document is
    opened and the folders are listed at once, and each file is read by the first search that needs
    it. Keep one instance for many turns: threads and event loops may share it.
    """

    def __init__(
        self,
        document: Document | None = None,
        *,
        folders: Mapping[str, str | os.PathLike[str]] | None = None,
    ) -> None:
        super().__init__(open_package({} if document is None else document), folders or {})


async def _run_on_thread(function: Callable[[*_Arguments], _T], *arguments: *_Arguments) -> _T:
    """Not `asyncio.to_thread`, whose work a loop waits for on closing, even past a deadline."""
    thread = ThreadPoolExecutor(max_workers=1)
    try:
        return await asyncio.get_running_loop().run_in_executor(thread, function, *arguments)
    finally:
        thread.shutdown(wait=False)
