"""The installed Hornbook as a wheel, so that a folder can install it with no index's help."""

import base64
import csv
import hashlib
import io
from collections.abc import Mapping
from importlib import metadata
from importlib.resources import files
from typing import Final

from hornbook._io.contents import make_zip
from hornbook._io.packaged import tree
from hornbook_kernel.errors import HornbookError

_PACKAGES: Final = ("hornbook", "hornbook_kernel")
_WHEEL: Final = (
    b"Wheel-Version: 1.0\nGenerator: hornbook\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
)
# The rest of the installed metadata is about this one installation.
_PORTABLE: Final = ("METADATA", "entry_points.txt", "licenses")


def own_wheel(extra: str) -> tuple[str, bytes]:
    """Its file name and content. The code is what is imported, so an editable install will do."""
    distribution = metadata.distribution("hornbook")
    if extra not in distribution.metadata.get_all("Provides-Extra", []):
        message = (
            f"This install is older than its code, and has no `{extra}` extra. Install it again."
        )
        raise HornbookError("install_stale", message, 500)
    stem = f"hornbook-{distribution.version}"
    info = f"{stem}.dist-info"
    entries = dict(entry for name in _PACKAGES for entry in tree(files(name), f"{name}/"))
    for path in distribution.files or []:
        if path.parts[0] == info and path.parts[1] in _PORTABLE:
            entries[path.as_posix()] = path.read_binary()
    entries[f"{info}/WHEEL"] = _WHEEL
    entries[f"{info}/RECORD"] = _record(entries, f"{info}/RECORD")
    return f"{stem}-py3-none-any.whl", make_zip(entries)


def _record(entries: Mapping[str, bytes], own_name: str) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text)
    for name, data in entries.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=")
        rows.writerow((name, f"sha256={digest.decode()}", len(data)))
    rows.writerow((own_name, "", ""))
    return text.getvalue().encode()
