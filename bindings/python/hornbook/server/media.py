"""Where one run's audio and pictures go."""

import asyncio
import base64
import mimetypes
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hornbook.server.settings import Folder
from hornbook.services import OpenAIImages, OpenAISpeech, Services


class RunMedia:
    """A folder for each run, made when first needed, so that forgetting a run can remove it.

    Without a media folder the files are temporary, and the caller gets them as data URLs.
    """

    def __init__(self, media_dir: Folder | None, run_id: str) -> None:
        self._lasting = media_dir is not None
        self._folder = Path(media_dir or tempfile.gettempdir(), run_id).absolute()

    @property
    def kept_folder(self) -> str | None:
        return str(self._folder) if self._lasting else None

    def services(self) -> Services:
        return {"speech": self._in_folder(OpenAISpeech), "image": self._in_folder(OpenAIImages)}

    async def for_caller(self, attachments: list[Any]) -> list[Any]:
        if self._lasting or not attachments:
            return attachments
        return await asyncio.to_thread(lambda: [self._inlined(each) for each in attachments])

    def discard(self, even_if_lasting: bool) -> None:
        if even_if_lasting or not self._lasting:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _in_folder(self, service: type[OpenAISpeech | OpenAIImages]) -> Callable[[Any], Any]:
        async def serve(request: Any) -> Any:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            return await service(media_dir=self._folder)(request)

        return serve

    def _inlined(self, attachment: Any) -> Any:
        """Only a file that this run made is read, whatever address a reply attaches."""
        own = {str(path): path for path in self._folder.glob("*")}
        path = own.get(str(attachment.get("url"))) if isinstance(attachment, dict) else None
        if path is None:
            return attachment
        kind = mimetypes.guess_type(path)[0] or "application/octet-stream"
        return attachment | {
            "url": f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
        }
