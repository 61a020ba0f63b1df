"""A package as a file: reading one that is uploaded, and giving one to download."""

import asyncio
from typing import Final

from starlette.responses import Response

from hornbook._io import contents
from hornbook._io.files import add_file_name, unreadable_error
from hornbook._io.packages import Package, package_of
from hornbook._store.library import Version
from hornbook.server.console.forms import Upload
from hornbook.server.console.visits import ConsoleVisit, download
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.formats.kinds import PACKAGE_FORMAT
from hornbook_kernel.limits import MIB

MOST_UPLOAD_BYTES: Final = 51 * MIB


def uploaded_package(upload: Upload) -> Package:
    """It can name no file on the server."""

    def not_sent(path: str) -> bytes:
        cause = "The package needs this file. Upload a .viable.zip that holds both"
        raise unreadable_error(path, cause)

    if not upload.content:
        raise bad_request(f"{upload.name} is empty.")
    try:
        return package_of(upload.content, not_sent)
    except HornbookError as error:
        raise add_file_name(upload.name, error) from None


async def download_version(visit: ConsoleVisit, id: str, version: Version, stem: str) -> Response:
    stem, document = f"{stem}-v{version.number}", contents.json_bytes(version.document)
    if version.document.get("format") != PACKAGE_FORMAT and not version.files:
        return download(f"{stem}.json", document, "application/json")

    def zipped() -> bytes:
        files = contents.read_carried_files(
            visit.console.library.opened(id, version), contents.ALL_FILES
        )
        return contents.make_zip({contents.MANIFEST: document, **files})

    return download(f"{stem}.viable.zip", await asyncio.to_thread(zipped), "application/zip")
