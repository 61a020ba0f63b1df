"""Any document that holds agents, as one `.viable.zip`."""

import zipfile
from pathlib import Path

from hornbook._io import contents
from hornbook._io.files import add_file_name, read_bytes
from hornbook._io.packages import open_package
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.formats.kinds import PACKAGE_FORMAT
from hornbook_kernel.values import Map


def repack(file: str, slug: str) -> bytes:
    """A zip is given back unchanged. `slug` is what a lone agent is served as."""
    if zipfile.is_zipfile(Path(file)):
        return read_bytes(file)
    package = open_package(file)
    document: Map = package.document
    if document.get("format") != PACKAGE_FORMAT:
        return contents.make_zip(
            {contents.MANIFEST: contents.json_bytes(contents.wrap_agent(document, slug))}
        )
    try:
        files = contents.read_carried_files(package, (*contents.FILES, *contents.PAGES))
    except HornbookError as error:
        raise add_file_name(file, error) from None
    # As it was written, since indenting it could take it past a zip's limit.
    return contents.make_zip({contents.MANIFEST: read_bytes(file), **files})
