"""A package's files, for a reading or a citation: their bytes, and a PDF's text."""

import asyncio
import hashlib
import io
import sys
from weakref import WeakKeyDictionary

from pypdf import PdfReader

from hornbook._packages import FILE_BYTES
from hornbook.classroom.refusals import Refusal
from hornbook.library.shelf import ServedPackage
from hornbook.services import web
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, as_list, as_map, as_text

_DOWNLOAD_MS = 10_000
_MOST_PAGES = 500


class PackageFiles:
    """What had to be fetched or worked out is kept for as long as its package is served."""

    def __init__(self) -> None:
        self._fetched: WeakKeyDictionary[ServedPackage, dict[str, bytes]] = WeakKeyDictionary()
        self._pages: WeakKeyDictionary[ServedPackage, dict[str, list[str]]] = WeakKeyDictionary()
        self._extracting = asyncio.Lock()

    async def content(self, source: ServedPackage, ref: str) -> bytes:
        file = file_entry(source, ref)
        try:
            if path := as_text(file.get("path")):
                return await asyncio.to_thread(source.package.read, path)
            fetched = self._fetched.setdefault(source, {})
            if ref not in fetched:
                fetched[ref] = await _download(file)
            return fetched[ref]
        except HornbookError as error:
            print(f"The file `{ref}` of {source.name} was not served. {error}", file=sys.stderr)
            message = "This document cannot be opened. Tell your teacher."
            raise Refusal("document_not_found", message, 404) from None

    async def page_texts(self, source: ServedPackage, ref: str) -> list[str]:
        """The browser's viewer gives a page no text, so the AI is shown this."""
        pages = self._pages.setdefault(source, {})
        if ref not in pages:
            content = await self.content(source, ref)
            async with self._extracting:
                if ref not in pages:
                    pages[ref] = await asyncio.to_thread(_extract, content, ref)
        return pages[ref]


def file_entry(source: ServedPackage, ref: str) -> Map:
    files = map(as_map, as_list(source.document.get("files")))
    return next((file for file in files if file.get("ref") == ref), {})


async def _download(file: Map) -> bytes:
    address, digest = as_text(file.get("url")), as_text(file.get("sha256")).lower()
    content = (await web.download(address, most_bytes=FILE_BYTES, timeout_ms=_DOWNLOAD_MS)).content
    if digest and digest != hashlib.sha256(content).hexdigest():
        raise HornbookError("file_unreadable", "Its SHA-256 is not the one in the package.")
    return content


def _extract(content: bytes, ref: str) -> list[str]:
    try:
        return [page.extract_text() for page in PdfReader(io.BytesIO(content)).pages[:_MOST_PAGES]]
    except Exception as error:  # A damaged PDF can raise any kind.
        print(f"The AI is shown no text of `{ref}`: {type(error).__name__}.", file=sys.stderr)
        return []
