"""A document together with the files that it names: in its `.viable.zip`, or beside it.

Nothing is extracted, and no path leads outside the archive or the document's folder.
"""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Final, TypeAlias

from hornbook._io.files import add_file_name, read_bytes, unreadable_error
from hornbook_kernel.errors import HornbookError, limit_exceeded
from hornbook_kernel.limits import MIB
from hornbook_kernel.values import Value, parse_json

Document: TypeAlias = Mapping[str, Any] | str | os.PathLike[str]
"""A document's JSON data, or the path of its file or its `.viable.zip`."""

FILE_BYTES: Final = 15 * MIB

_ARCHIVE_BYTES: Final = 50 * MIB
_MANIFEST_BYTES: Final = 2 * MIB
_MOST_ENTRIES: Final = 10_000
_MANIFEST: Final = "package.viable.json"

_ZIP_SIGNATURE: Final = b"PK\x03\x04"
_ENTRY_SIGNATURE: Final = b"PK\x01\x02"
_ENCRYPTED: Final = 0x1
_UTF8_NAME: Final = 0x800
_DAMAGE: Final = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, RuntimeError)

_LEADS_OUT: Final = re.compile(r"\A(?:[A-Za-z]:|/)|(?:\A|/)\.\.(?:/|\Z)")
_METADATA: Final = re.compile(r"(?:\A|/)(?:__MACOSX/|\._[^/]*+\Z|\.DS_Store\Z)")


@dataclass(frozen=True, slots=True)
class Package:
    document: Any
    read: Callable[[str], bytes]
    """The bytes at one of the document's paths. Any thread may call it."""


def open_package(document: Document) -> Package:
    """A zip is known by its first bytes. Every error names the file."""
    if not isinstance(document, str | os.PathLike):
        return Package(document, _read_nowhere)
    content = read_bytes(document)
    try:
        return package_of(content, partial(read_inside, Path(document).absolute().parent))
    except HornbookError as error:
        raise add_file_name(document, error) from None


def package_of(content: bytes, read_beside: Callable[[str], bytes]) -> Package:
    """From a file's bytes. `read_beside` finds the files of a document that is not in a zip."""
    if not content.startswith(_ZIP_SIGNATURE):
        return Package(parse_json(content), read_beside)
    archive = _Archive(content)
    return Package(archive.manifest(), archive.read)


def read_inside(folder: Path, path: str) -> bytes:
    """A regular file that is inside the folder, both as written and with links followed."""
    try:
        file = Path(os.path.realpath(folder / _relative(path), strict=True))
        is_inside = file.is_relative_to(os.path.realpath(folder))
    except OSError as error:
        raise unreadable_error(path, error.strerror) from None
    except ValueError:
        raise unreadable_error(path, "This is not a valid file name") from None
    if not is_inside:
        raise unreadable_error(path, f"A link leads out of {folder}")
    if not file.is_file():
        raise unreadable_error(path, "Not a regular file")
    return read_bytes(file, FILE_BYTES)


def _read_nowhere(path: str) -> bytes:
    raise unreadable_error(path, "A package given as data has no folder; give the path of its file")


def _relative(path: str) -> str:
    slashed = path.replace("\\", "/")
    if _LEADS_OUT.search(slashed):
        raise unreadable_error(path, "The path leads out of the package")
    return slashed


class _Archive:
    """Held in memory, so there is nothing to close and the file may change on disk."""

    def __init__(self, content: bytes) -> None:
        if len(content) > _ARCHIVE_BYTES:
            raise limit_exceeded(f"The zip is over the limit of {_ARCHIVE_BYTES // MIB} MiB.")
        # Counted first, since `zipfile` takes seconds to list a million entries.
        if content.count(_ENTRY_SIGNATURE) > _MOST_ENTRIES:
            raise limit_exceeded(f"The zip has more than {_MOST_ENTRIES:,} entries.")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(content))
        except _DAMAGE:
            raise _bad_zip("The zip is damaged, or was cut short.") from None
        self._entries: dict[str, zipfile.ZipInfo] = {}
        for entry in self._zip.infolist():
            name = _entry_name(entry)
            if _LEADS_OUT.search(name):
                raise _bad_zip(f"The entry {name} leads out of the zip.")
            if name in self._entries:
                raise _bad_zip(f"Two entries are named {name}.")
            if not (name.endswith("/") or _METADATA.search(name)):
                self._entries[name] = entry
        self._root = self._find_root()

    def manifest(self) -> Value:
        content = self.read(_MANIFEST, _MANIFEST_BYTES)
        try:
            return parse_json(content)
        except HornbookError as error:
            raise add_file_name(_MANIFEST, error) from None

    def read(self, path: str, most: int = FILE_BYTES) -> bytes:
        entry = self._entries.get(self._root + unicodedata.normalize("NFC", _relative(path)))
        if entry is None:
            raise unreadable_error(path, "The zip has no such entry")
        if entry.flag_bits & _ENCRYPTED:
            raise _bad_zip(f"{path} is encrypted. Zip it again with no password.")
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise _bad_zip(f"{path} is a link, not a file.")
        # Of the other methods, `zipfile` cannot stop part of the way through.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise _bad_zip(f"{path} is compressed by a method other than deflate.")
        try:
            with self._zip.open(entry) as file:
                content = file.read(most + 1)
        except _DAMAGE:
            raise _bad_zip(f"{path} is damaged.") from None
        if len(content) > most:
            message = f"{path} unpacks to more than the limit of {most // MIB} MiB."
            raise HornbookError("zip_entry_too_large", message, 413)
        return content

    def _find_root(self) -> str:
        """A package zipped by hand is often inside one folder."""
        if _MANIFEST in self._entries:
            return ""
        found = [name for name in self._entries if name.split("/", 1)[-1] == _MANIFEST]
        if not found:
            raise _bad_zip(f"The zip has no {_MANIFEST}, at its top or one folder down.")
        if len(found) > 1:
            raise _bad_zip(f"The zip has more than one package: {found[0]} and {found[1]}.")
        return found[0].removesuffix(_MANIFEST)


def _entry_name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        # VIABLE and macOS write UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name.replace("\\", "/"))


def _bad_zip(message: str) -> HornbookError:
    return HornbookError("zip_unreadable", message)
