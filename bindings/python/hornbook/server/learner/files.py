"""A package's files, for a reading or a citation."""

import asyncio
import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final
from weakref import WeakKeyDictionary

from hornbook._io.packages import FILE_BYTES
from hornbook.server.learner.pdfs import Pdf
from hornbook.server.learner.refusals import LearnerError
from hornbook.server.packages.snapshot import ServedPackage
from hornbook.services import web
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, as_list, as_map, as_text

_log = logging.getLogger(__name__)

_DOWNLOAD_MS: Final = 10_000


class PackageFiles:
    """What had to be fetched or worked out is kept for as long as its package is served."""

    def __init__(self, may_fetch: bool) -> None:
        self._may_fetch = may_fetch
        self._fetched: WeakKeyDictionary[ServedPackage, dict[str, bytes]] = WeakKeyDictionary()
        self._pdfs: WeakKeyDictionary[ServedPackage, dict[str, Pdf]] = WeakKeyDictionary()

    async def content(self, source: ServedPackage, ref: str) -> bytes:
        file = file_entry(source, ref)
        if path := as_text(file.get("path")):
            return await self.read(source, path)
        with _as_not_found(source, ref):
            if not self._may_fetch:
                raise HornbookError("file_unreadable", "It is on the web, and fetching is off.")
            fetched = self._fetched.setdefault(source, {})
            if ref not in fetched:
                fetched[ref] = await _download(file)
            return fetched[ref]

    async def read(self, source: ServedPackage, path: str) -> bytes:
        with _as_not_found(source, path):
            return await asyncio.to_thread(source.package.read, path)

    async def pdf(self, source: ServedPackage, ref: str) -> Pdf:
        opened = self._pdfs.setdefault(source, {})
        if ref not in opened:
            opened[ref] = await asyncio.to_thread(Pdf, await self.content(source, ref), ref)
        return opened[ref]


def file_entry(source: ServedPackage, ref: str) -> Map:
    files = map(as_map, as_list(source.document.get("files")))
    return next((file for file in files if file.get("ref") == ref), {})


@contextmanager
def _as_not_found(source: ServedPackage, name: str) -> Iterator[None]:
    try:
        yield
    except HornbookError as error:
        _log.warning("The file `%s` of %s was not served. %s", name, source.name, error)
        message = "This document cannot be opened. Tell your teacher."
        raise LearnerError("document_not_found", message, 404) from None


async def _download(file: Map) -> bytes:
    address, digest = as_text(file.get("url")), as_text(file.get("sha256")).lower()
    content = (await web.download(address, most_bytes=FILE_BYTES, timeout_ms=_DOWNLOAD_MS)).content
    if digest and digest != hashlib.sha256(content).hexdigest():
        raise HornbookError("file_unreadable", "Its SHA-256 is not the one in the package.")
    return content
