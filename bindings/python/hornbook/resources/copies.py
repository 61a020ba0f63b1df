"""A fetched copy in the user's folder, and its record, `fetched.json`."""

import hashlib
import json
import os
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, TypeAlias, TypedDict

from hornbook._io.files import read_bytes, write_atomically
from hornbook.resources.licences import AcceptedLicence
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import MIB
from hornbook_kernel.values import Fields, parse_json

RECORD: Final = "fetched.json"
FILE_BYTES: Final = 256 * MIB
"""A file that is read whole."""

_FORMAT: Final = {"format": "hornbook.fetched", "format_version": 1}

Folder: TypeAlias = str | os.PathLike[str]


class FetchedFile(TypedDict):
    url: str
    bytes: int
    sha256: str
    as_pinned: bool | None
    """Whether that is the hash which the connector expects; None if it expects none."""


@dataclass(frozen=True, kw_only=True)
class Copy:
    """A copy of a resource on this machine, with the record of where it came from."""

    folder: Path
    """The folder that holds the copy."""
    reused: bool
    """Whether the copy was already here, so that nothing was fetched."""
    id: str
    """The resource's id."""
    name: str
    """The resource's name."""
    version: int
    """The version of the connector that made the copy."""
    options: dict[str, str]
    """The choices that it was fetched with."""
    fetched_at: str
    """When it was fetched."""
    taken_from: str | None
    """The path of the user's own download, if the copy was made from one."""
    files: list[FetchedFile]
    """The address, size and hash of each of the makers' files."""
    missing: list[str]
    """The addresses of any files that were missing from the user's own download."""
    saved: dict[str, str]
    """The SHA-256 of each file that the connector saved in the folder, by name."""
    license: AcceptedLicence
    """The licence, and whether the user accepted its limits."""
    cite: str
    """How to cite the resource."""

    def read(self, name: str) -> bytes:
        """Read a file that the connector saved. Raises `HornbookError` if it has changed since."""
        path, expected = self.folder / name, self.saved[name]
        content = read_bytes(path, FILE_BYTES) if path.exists() else None
        if content is None or hashlib.sha256(content).hexdigest() != expected:
            message = (
                f"{path} was changed or removed after it was fetched. "
                f"Get it again with `hornbook resources get {self.id} --refresh{dir_flag(self)}`."
            )
            raise HornbookError("resource_unreadable", message)
        return content

    @property
    def differing(self) -> list[str]:
        """The addresses of the files whose hashes are not those that the connector expects."""
        return [file["url"] for file in self.files if file["as_pinned"] is False]

    @property
    def caveat(self) -> str | None:
        """Why results from this copy may differ from other people's, if there is a reason."""
        if len(self.missing) == 1:
            fault = f"lacks {self.missing[0]}"
        elif self.missing:
            count = f"{len(self.missing)} of {len(self.missing) + len(self.files)}"
            fault = f"lacks {count} files"
        elif self.differing:
            fault = f"has a file that differs from the one at {self.differing[0]}"
        elif self.taken_from and any(file["as_pinned"] is None for file in self.files):
            fault = "cannot be checked, because Hornbook has no hash for it"
        else:
            return None
        return f"This copy, from {self.taken_from}, {fault}, so other people's results may differ."

    def to_json(self) -> dict[str, Any]:
        """Return the copy's record as JSON data."""
        return {**_FORMAT, **vars(self), "folder": str(self.folder)}

    def write_record(self) -> None:
        """Save the copy's record in its folder."""
        record = {k: v for k, v in self.to_json().items() if k not in ("folder", "reused")}
        write_atomically(self.folder / RECORD, json.dumps(record, indent=2).encode() + b"\n")


def resources_folder(folder: Folder | None = None) -> Path:
    chosen = folder or os.environ.get("HORNBOOK_RESOURCES") or "~/.hornbook/resources"
    return Path(chosen).expanduser().absolute()


def dir_flag(copy: Copy) -> str:
    """What a suggested command must end with to find this copy, and not fetch another."""
    folder = copy.folder.parent
    return "" if folder == resources_folder() else f" --dir {shlex.quote(str(folder))}"


def find_copy(resource: str, folder: Folder | None = None) -> Copy | None:
    """Return the copy of a resource that is on this machine, or `None`. Nothing is fetched.

    A copy whose record cannot be read counts as missing.
    """
    home = resources_folder(folder) / resource
    try:
        record = Fields(parse_json(read_bytes(home / RECORD)))
        if any(record.value(key) != value for key, value in _FORMAT.items()):
            return None
        return _copy(home, record)
    except HornbookError:
        return None


def _copy(home: Path, record: Fields) -> Copy:
    def texts_by_name(key: str) -> dict[str, str]:
        return {name: record.inner(key).text(name) for name in record.map(key)}

    licence = record.inner("license")
    return Copy(
        folder=home,
        reused=True,
        id=record.text("id"),
        name=record.text("name"),
        version=record.whole("version"),
        options=texts_by_name("options"),
        fetched_at=record.text("fetched_at"),
        taken_from=record.text("taken_from", None),
        files=[
            {
                "url": file.text("url"),
                "bytes": file.whole("bytes"),
                "sha256": file.text("sha256"),
                "as_pinned": None if file.value("as_pinned") is None else file.flag("as_pinned"),
            }
            for file in record.each("files")
        ],
        missing=record.texts("missing"),
        saved=texts_by_name("saved"),
        license={
            "spdx": licence.texts("spdx"),
            "note": licence.text("note", None),
            "source": licence.text("source"),
            "limits": licence.texts("limits"),
            "accepted": licence.flag("accepted"),
        },
        cite=record.text("cite"),
    )
