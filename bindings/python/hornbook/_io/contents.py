"""The files that a course package carries, gathered so that it can be written again."""

import io
import json
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Final

from hornbook._io.files import add_file_name
from hornbook._io.packages import Package
from hornbook_kernel.errors import HornbookError, limit_exceeded
from hornbook_kernel.formats.agents import pick_agent
from hornbook_kernel.formats.kinds import AGENT_FORMAT, PACKAGE_FORMAT
from hornbook_kernel.formats.places import places
from hornbook_kernel.formats.validation import validate
from hornbook_kernel.limits import MIB
from hornbook_kernel.values import Map, Value, as_map, as_text, export

MANIFEST: Final = "package.viable.json"
FILES: Final = ("files[].path", "files[].text_path")
PAGES: Final = ("knowledge_bases[].websites[].snapshot[].path",)
ALL_FILES: Final = (*FILES, *PAGES)

_MOST_BYTES: Final = 256 * MIB
_READABLE_FILE: Final = 0o100644
_OF_THE_FILE: Final = ("format", "format_version", "exported_at")
_LONGEST_REF: Final = 64


def document_file(path: str) -> str:
    """A folder stands for the unpacked package in it."""
    return str(Path(path, MANIFEST)) if Path(path).is_dir() else path


def check_document(file: str, document: Value) -> None:
    """Raises `invalid_document` with every fault."""
    if faults := validate(document).errors:
        details = [f"{fault.path}: {fault.message}" for fault in faults]
        raise add_file_name(
            file, HornbookError("invalid_document", "It is not valid.", 400, details)
        )


def objects(start: Value, route: str) -> list[Map]:
    """The objects at a route such as `agents[].graph`. They are the document's own, not copies."""
    return [as_map(value) for _, value in places(("$", start), route)]


def paths(document: Value, routes: Iterable[str]) -> list[str]:
    found = (as_text(path) for route in routes for _, path in places(("$", document), route))
    return list(dict.fromkeys(found))


def read_if_there(package: Package, path: str) -> bytes | None:
    with suppress(HornbookError):
        return package.read(path)
    return None


def read_carried_files(package: Package, routes: Iterable[str]) -> dict[str, bytes]:
    """Each file at these routes, by its path. One that cannot be read is an error."""
    files: dict[str, bytes] = {}
    size = 0
    for path in paths(package.document, routes):
        name = path.replace("\\", "/")
        if PurePosixPath(name) == PurePosixPath(MANIFEST):
            raise HornbookError("invalid_document", f"No file may have the path {MANIFEST}.", 400)
        files[name] = package.read(path)
        if (size := size + len(files[name])) > _MOST_BYTES:
            raise limit_exceeded(f"The package's files are over {_MOST_BYTES // MIB} MiB.")
    return files


def json_bytes(document: Value) -> bytes:
    text = json.dumps(export(document), ensure_ascii=False, indent=2) + "\n"
    return text.encode("utf-8", "backslashreplace")


def make_zip(entries: Mapping[str, bytes]) -> bytes:
    """The same entries always give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in entries.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = _READABLE_FILE << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def wrap_agent(document: Map, slug: str) -> Map:
    """A package of one agent, which keeps every field that the agent had."""
    name = pick_agent(document, None).name
    fields: Map = document if document.get("format") == AGENT_FORMAT else {"graph": document}
    agent = {key: value for key, value in fields.items() if key not in _OF_THE_FILE}
    agent |= {"ref": slug[:_LONGEST_REF], "slug": slug, "name": name}
    dated = {key: fields[key] for key in ("exported_at",) if key in fields}
    return {"format": PACKAGE_FORMAT, "version": 1, "title": name, **dated, "agents": [agent]}
