"""A visitor's own file in the demo: checked, made into lessons, and put back in its zip."""

import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

from hornbook._api.documents import validate_document
from hornbook._io.packages import Package, open_package
from hornbook._scripted.lessons import lessons_of
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, Value, export, parse_json


def open_course(file: Path, edited: str | None) -> Map:
    """The file's validation, its JSON as text, and its lessons. `edited` replaces that JSON."""
    is_zip = zipfile.is_zipfile(file)
    if edited is None:
        package = open_package(file)
        text = json.dumps(export(package.document), indent=2, ensure_ascii=False)
    else:
        # A file that is not JSON can still be mended in the page.
        package = open_package(file) if is_zip else open_package({})
        package, text = replace(package, document=parse_json(edited.encode())), edited
    if not is_zip:
        package = replace(package, read=_needs_zip)
    validation = validate_document(package.document).to_json()
    notes: list[Value] = []
    has_agent = validation["kind"] in ("agent", "course-package", "graph")
    lessons = _lessons(package, notes) if has_agent and validation["valid"] else []
    return validation | {"text": text, "is_zip": is_zip, "lessons": lessons, "notes": notes}


def with_document(archive: bytes, text: str) -> bytes:
    """The zip with this JSON as its package, and every other entry as it was."""
    written = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as old, zipfile.ZipFile(written, "w") as new:
        names = (name for name in old.namelist() if _file_name(name) == "package.viable.json")
        manifest = min(names, key=len)
        for entry in old.infolist():
            new.writestr(entry, text.encode() if entry.filename == manifest else old.read(entry))
    return written.getvalue()


def _file_name(entry: str) -> str:
    return entry.replace("\\", "/").rpartition("/")[2]


def _lessons(package: Package, notes: list[Value]) -> list[Value]:
    try:
        return [*lessons_of(package, {}, lambda error: notes.append(error.message))]
    except HornbookError as error:
        notes.append(error.message)
        return []


def _needs_zip(path: str) -> bytes:
    message = f"{path} is left out. Drop the package's zip to bring its files too."
    raise HornbookError("file_unreadable", message, 400)
