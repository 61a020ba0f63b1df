"""Serving PDF.js, from the archive that `tools/vendor_pdfjs.py` writes."""

import asyncio
import zipfile
from functools import cache
from importlib.resources import files
from typing import Final

from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from hornbook._http.static import Assets

# A worker has a policy of its own. This one reads the PDF, and decodes pictures in WebAssembly.
_WORKER_POLICY: Final = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'"
)


class PdfJs:
    """The archive is opened when a reading first needs it."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (await asyncio.to_thread(_files))(scope, receive, send)


@cache
def _files() -> ASGIApp:
    with (files(__package__) / "pdfjs.zip").open("rb") as file, zipfile.ZipFile(file) as archive:
        content = {name: archive.read(name) for name in archive.namelist()}
    assets = Assets(content, headers={"Content-Security-Policy": _WORKER_POLICY})
    return GZipMiddleware(assets, compresslevel=4)
