"""The transcription service: `POST <base>/audio/transcriptions`."""

from base64 import b64decode
from typing import Any, Final

from hornbook.services.openai.endpoint import Endpoint, Refusal, form_body, post
from hornbook.services.openai.errors import EndpointCall
from hornbook.services.openai.media import failing_as
from hornbook.services.web import Downloaded, download
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import MIB
from hornbook_kernel.requests import TranscribeRequest
from hornbook_kernel.steps.transcribe_audio import name_for
from hornbook_kernel.values import Map, Value, as_map, as_text, is_number

_FAILED: Final = "transcribe_provider_error"
_RECORDING_BYTES: Final = 25 * MIB


class OpenAITranscription:
    """A transcription service that calls any OpenAI-compatible endpoint.

    `base_url` and `api_key` work as they do for `OpenAIChat`.
    """

    def __init__(self, base_url: str | None = None, api_key: str | None = None) -> None:
        self._endpoint = Endpoint(base_url, api_key, retries=0)

    async def __call__(self, request: TranscribeRequest) -> dict[str, Any]:
        """Transcribe the recording, and return `{text, language, duration_seconds}`.

        A recording that is given by its address is fetched only if that address is public.
        """
        with failing_as(_FAILED):
            call = self._endpoint.begin("/audio/transcriptions", request.model, request.timeout_ms)
        audio = await _recording(request.audio, call.timeout_ms)
        given = {"model": request.model, "language": request.language, "prompt": request.prompt}
        form = form_body(
            {name: text for name, text in given.items() if text},
            request.filename or name_for(audio.media_type),
            audio.content,
            audio.media_type or "application/octet-stream",
        )
        with failing_as(_FAILED):
            outcome = await post(call, *form)
            if not isinstance(outcome, Refusal):
                return _transcript(call, outcome.status, await outcome.value())
        raise HornbookError(_FAILED, outcome.error.message, outcome.error.status)


def _transcript(call: EndpointCall, status: int, body: Value) -> Map:
    text, language, duration, usage = map(
        as_map(body).get, ("text", "language", "duration", "usage")
    )
    stated = (duration, *map(as_map(usage).get, ("seconds", "duration", "prompt_audio_seconds")))
    if not isinstance(text, str):
        raise call.refused(status, call.address.masked(body))
    return {
        "text": text,
        "language": as_text(language) or None,
        "duration_seconds": next(filter(is_number, stated), None),
    }


async def _recording(audio: str, timeout_ms: int) -> Downloaded:
    if not audio.startswith("data:"):
        return await download(audio, most_bytes=_RECORDING_BYTES, timeout_ms=timeout_ms)
    media_type, _, encoded = audio.removeprefix("data:").partition(";base64,")
    return Downloaded(b64decode(encoded), media_type)
