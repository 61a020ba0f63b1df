"""Where an agent's speech and pictures are saved, and when they are deleted.

An assistant may open a file after this server has ended, so files outlive it by some days.
"""

import asyncio
import shutil
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Final

from hornbook.services import OpenAIImages, OpenAISpeech, Services

_PREFIX: Final = "hornbook-mcp-media-"
_SECONDS_KEPT: Final = 7 * 24 * 60 * 60


@asynccontextmanager
async def media_services() -> AsyncIterator[Services]:
    """Give services that save in a new folder, which is removed if it stays empty."""
    await asyncio.to_thread(delete_old_media)
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
    try:
        yield {"speech": OpenAISpeech(media_dir=folder), "image": OpenAIImages(media_dir=folder)}
    finally:
        with suppress(OSError):
            folder.rmdir()


def delete_old_media() -> None:
    """Delete the folders of calls that were made over a week ago."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        # Another server may be deleting it too, or it may be another user's.
        with suppress(OSError):
            if time.time() - folder.lstat().st_mtime > _SECONDS_KEPT:
                shutil.rmtree(folder)
