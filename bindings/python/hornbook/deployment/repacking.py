"""Any document that holds agents, as one `.viable.zip`."""

import zipfile
from pathlib import Path
from typing import Final

from hornbook._files import in_file, read_bytes
from hornbook._packages import open_package
from hornbook.deployment import contents
from hornbook.deployment.wheel import zipped
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.formats.agents import pick_agent
from hornbook_kernel.formats.kinds import AGENT_FORMAT, PACKAGE_FORMAT
from hornbook_kernel.values import Map

_OF_THE_FILE: Final = ("format", "format_version", "exported_at")
_LONGEST_REF: Final = 64


def repacked(file: str, slug: str) -> bytes:
    """A zip is given back unchanged. `slug` is what a lone agent is served as."""
    if zipfile.is_zipfile(Path(file)):
        return read_bytes(file)
    package = open_package(file)
    document: Map = package.document
    if document.get("format") != PACKAGE_FORMAT:
        return zipped({contents.MANIFEST: contents.json_bytes(_wrapped(document, slug))})
    try:
        files = contents.carried(package, (*contents.FILES, *contents.PAGES))
    except HornbookError as error:
        raise in_file(file, error) from None
    # As it was written, since indenting it could take it past a zip's limit.
    return zipped({contents.MANIFEST: read_bytes(file), **files})


def _wrapped(document: Map, slug: str) -> Map:
    """A package of one agent, which keeps every field that the agent had."""
    name = pick_agent(document, None).name
    fields: Map = document if document.get("format") == AGENT_FORMAT else {"graph": document}
    agent = {key: value for key, value in fields.items() if key not in _OF_THE_FILE}
    agent |= {"ref": slug[:_LONGEST_REF], "slug": slug, "name": name}
    dated = {key: fields[key] for key in ("exported_at",) if key in fields}
    return {"format": PACKAGE_FORMAT, "version": 1, "title": name, **dated, "agents": [agent]}
