"""The speech service: `POST <base>/audio/speech`."""

import asyncio
import os
import re
from contextlib import closing
from typing import Any, Final

from hornbook.services.openai.endpoint import Endpoint, Refusal, json_body, post
from hornbook.services.openai.errors import EndpointCall
from hornbook.services.openai.media import MEDIA_BYTES, MediaFolder, failing_as
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import MIB
from hornbook_kernel.requests import SpeechRequest
from hornbook_kernel.steps.speech_voices import is_kokoro
from hornbook_kernel.values import Map

_FAILED: Final = "speech_provider_error"
_AT_ONCE: Final = 4
_KOKORO_VOICE: Final = re.compile("[a-z]([fm])_")
_NEAREST_VOICE: Final = {"f": "nova", "m": "onyx"}
_ID3_HEADER: Final = 10
_ID3_HAS_FOOTER: Final = 0x10


class OpenAISpeech:
    """A speech service that calls any OpenAI-compatible endpoint, and saves the recording.

    It is saved in `media_dir`, which is by default a new temporary folder. `base_url` and `api_key`
    work as they do for `OpenAIChat`.
    """

    def __init__(
        self,
        base_url: str | None = None,
        api_key: str | None = None,
        *,
        media_dir: str | os.PathLike[str] | None = None,
    ) -> None:
        self._endpoint = Endpoint(base_url, api_key, retries=0)
        self._folder = MediaFolder(media_dir)

    async def __call__(self, request: SpeechRequest) -> dict[str, Any]:
        """Read the text aloud, and return `{url, format, voice}` with the file's absolute path."""
        with failing_as(_FAILED):
            call = self._endpoint.begin(
                "/audio/speech", request.model, request.timeout_ms, MEDIA_BYTES
            )
        bodies = [_body(request, passage) for passage in request.passages]
        pieces = await self._read_all(call, bodies)
        audio = pieces[0] if len(pieces) == 1 else b"".join(map(_without_id3, pieces))
        file_format = request.format or "mp3"
        with failing_as("speech_storage_failed"):
            path = await self._folder.save("speech", file_format, audio)
        return {"url": path, "format": file_format, "voice": bodies[0]["voice"]}

    async def _read_all(self, call: EndpointCall, bodies: list[Map]) -> list[bytes]:
        """A few at a time. The first failure cancels the rest."""
        turns, size = asyncio.Semaphore(_AT_ONCE), 0

        async def read(body: Map) -> bytes:
            nonlocal size
            async with turns:
                piece = await self._read(call, body)
            if (size := size + len(piece)) > MEDIA_BYTES:
                message = f"The recording is larger than the limit of {MEDIA_BYTES // MIB} MiB."
                raise HornbookError(_FAILED, message, 502)
            return piece

        try:
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(read(body)) for body in bodies]
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        return [task.result() for task in tasks]

    async def _read(self, call: EndpointCall, body: Map) -> bytes:
        with failing_as(_FAILED):
            outcome = await post(call, json_body(body))
        if isinstance(outcome, Refusal):
            raise outcome.error
        with closing(outcome):
            # Some servers report a failure as JSON, with status 200.
            if "json" in outcome.headers.get("content-type", "").lower():
                raise call.refused(outcome.status, call.address.masked(await outcome.value()))
            with failing_as(_FAILED):
                if not (audio := await outcome.read()):
                    raise call.failure("was answered with no audio.")
        return audio


def _body(request: SpeechRequest, passage: dict[str, Any]) -> Map:
    body: Map = {
        "model": request.model,
        "input": passage["text"],
        "voice": _voice(request.model, passage.get("voice")),
        "response_format": request.format,
        "speed": request.speed,
    }
    return {key: value for key, value in body.items() if value is not None}


def _voice(model: str, asked: str | None) -> str:
    """An agent written for Kokoro still speaks when its model is replaced."""
    if is_kokoro(model):
        return asked or "af_heart"
    if asked and (kokoro := _KOKORO_VOICE.match(asked)):
        return _NEAREST_VOICE[kokoro[1]]
    return asked or "alloy"


def _without_id3(mp3: bytes) -> bytes:
    """MP3 frames can be joined end to end, but a tag between them is heard as a click."""
    if not mp3.startswith(b"ID3") or len(mp3) < _ID3_HEADER:
        return mp3
    size = 0
    for byte in mp3[6:_ID3_HEADER]:
        size = size << 7 | byte & 0x7F
    footer = _ID3_HEADER if mp3[5] & _ID3_HAS_FOOTER else 0
    return mp3[_ID3_HEADER + size + footer :]
