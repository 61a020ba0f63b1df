"""Where one run's audio and pictures go."""

import shutil
import tempfile
from functools import cached_property
from pathlib import Path

from hornbook.server.packages.snapshot import LibrarySnapshot
from hornbook.server.settings import Folder
from hornbook.services import OpenAIImages, OpenAISpeech, Services
from hornbook.services.protocols import JsonObject
from hornbook_kernel.requests import ImageRequest, SpeechRequest


class RunMedia:
    """A folder for each run, made when first needed, so that forgetting a run can remove it.

    Without a media folder the files are temporary.
    """

    def __init__(self, media_dir: Folder | None, run_id: str, snapshot: LibrarySnapshot) -> None:
        self._endpoint = snapshot.endpoint
        self._lasting = media_dir is not None
        self._media_dir = media_dir
        self._run_id = run_id
        self._is_made = False

    @cached_property
    def _folder(self) -> Path:
        return Path(self._media_dir or tempfile.gettempdir(), self._run_id).absolute()

    @property
    def kept_folder(self) -> str | None:
        return str(self._folder) if self._lasting else None

    def services(self) -> Services:
        return {"speech": self._speak, "image": self._draw}

    def files(self) -> dict[str, Path]:
        """What this run made, by address. No other file is read, whatever a reply attaches."""
        return {str(path): path for path in self._folder.glob("*")}

    def discard(self, even_if_lasting: bool) -> None:
        if self._is_made and (even_if_lasting or not self._lasting):
            shutil.rmtree(self._folder, ignore_errors=True)

    async def _speak(self, request: SpeechRequest) -> JsonObject:
        address = (self._endpoint.base_url, self._endpoint.api_key)
        return await OpenAISpeech(*address, media_dir=self._make_folder())(request)

    async def _draw(self, request: ImageRequest) -> JsonObject:
        address = (self._endpoint.base_url, self._endpoint.api_key)
        return await OpenAIImages(*address, media_dir=self._make_folder())(request)

    def _make_folder(self) -> Path:
        self._is_made = True
        self._folder.mkdir(0o700, parents=True, exist_ok=True)
        return self._folder
