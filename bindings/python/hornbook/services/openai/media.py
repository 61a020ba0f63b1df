"""What speech, images and transcription share: a folder for files, and their errors' codes."""

import asyncio
import os
import re
import secrets
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from hornbook._io.files import write_atomically
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import MIB

MEDIA_BYTES: Final = 48 * MIB
"""One answer that holds a recording or pictures, and one picture that is downloaded."""

_LONGEST_ENDING: Final = 8


class MediaFolder:
    """The folder that was named, or else a new temporary one. Either is made when first needed."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self._path = None if path is None else Path(path).absolute()
        self._lock = threading.Lock()

    async def save(self, kind: str, file_format: str, content: bytes) -> str:
        """The new file's absolute path. Raises `file_unwritable`."""
        ending = re.sub("[^A-Za-z0-9]", "", file_format)[:_LONGEST_ENDING] or "bin"
        return await asyncio.to_thread(self._write, kind, ending, content)

    def _write(self, kind: str, ending: str, content: bytes) -> str:
        with self._lock:
            self._path = self._path or Path(tempfile.mkdtemp(prefix="hornbook-media-"))
            while os.path.lexists(path := self._path / f"{kind}-{secrets.token_hex(4)}.{ending}"):
                continue
            write_atomically(path, content)
        return str(path)


@contextmanager
def failing_as(code: str) -> Iterator[None]:
    """Give every failure but a timeout this code, and a status of 502."""
    try:
        yield
    except HornbookError as error:
        if error.code == "provider_timeout":
            raise
        if error.code == "http_timeout":
            raise HornbookError("provider_timeout", error.message, 504) from None
        raise HornbookError(code, error.message, 502) from None
