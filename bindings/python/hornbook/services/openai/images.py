"""The image service: `POST <base>/images/generations`, or `/images/edits`."""

import asyncio
import os
from base64 import b64decode
from typing import Any, Final

from hornbook.services.openai.endpoint import Endpoint, Refusal, json_body, post
from hornbook.services.openai.errors import EndpointCall
from hornbook.services.openai.media import MEDIA_BYTES, MediaFolder, failing_as
from hornbook.services.openai.retries import LONGEST_WAIT, is_out_of_credit
from hornbook.services.web import download
from hornbook_kernel.chat.failures import error_in, reason_of
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import ImageRequest
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text

_FAILED: Final = "image_provider_error"
_PATHS: Final = {"generate": "/images/generations", "edit": "/images/edits"}
_SAFETY_CODES: Final = ("content_policy_violation", "moderation_blocked", "safety_violation")
_BUSY_STATUSES: Final = (429, 500, 502, 503)
_MOST_PICTURES: Final = 10


class OpenAIImages:
    """An image service that calls any OpenAI-compatible endpoint, and saves the pictures.

    They are saved in `media_dir`, which is by default a new temporary folder. `base_url` and
    `api_key` work as they do for `OpenAIChat`.
    """

    def __init__(
        self,
        base_url: str | None = None,
        api_key: str | None = None,
        *,
        media_dir: str | os.PathLike[str] | None = None,
    ) -> None:
        # The Image step does any retrying, since each try is a model call.
        self._endpoint = Endpoint(base_url, api_key, retries=0)
        self._folder = MediaFolder(media_dir)

    async def __call__(self, request: ImageRequest) -> dict[str, Any]:
        """Draw the pictures, and return `{urls}` with their absolute paths, or a `failure`."""
        body = {"model": request.model, "prompt": request.prompt, **request.params}
        with failing_as(_FAILED):
            path = _PATHS[request.operation]
            call = self._endpoint.begin(path, request.model, request.timeout_ms, MEDIA_BYTES)
            outcome = await post(call, json_body(body))
            if not isinstance(outcome, Refusal):
                return {"urls": await self._save_all(call, outcome.status, await outcome.value())}
        return _failure(outcome)

    async def _save_all(self, call: EndpointCall, status: int, body: Value) -> list[str]:
        paths = []
        file_format = as_text(as_map(body).get("output_format")) or "png"
        for entry in map(as_map, as_list(as_map(body).get("data"))[:_MOST_PICTURES]):
            if encoded := as_text(entry.get("b64_json")):
                paths.append(await self._folder.save("image", file_format, _decoded(call, encoded)))
            elif url := as_text(entry.get("url")):
                paths.append(await self._folder.save("image", *await _downloaded(call, url)))
        if not paths:
            raise call.refused(status, call.address.masked(error_in(body)) or "no pictures")
        return paths


def _decoded(call: EndpointCall, encoded: str) -> bytes:
    try:
        return b64decode("".join(encoded.split()), validate=True)
    except ValueError:
        raise call.failure("was answered with a picture that is not base64.") from None


async def _downloaded(call: EndpointCall, url: str) -> tuple[str, bytes]:
    """The picture's format and bytes. Its address may be anyone's, so it is not sent the key."""
    time_left = call.deadline - asyncio.get_running_loop().time()
    try:
        got = await download(url, most_bytes=MEDIA_BYTES, timeout_ms=max(1, int(time_left * 1000)))
    except HornbookError as error:
        message = f"The picture was drawn, but not downloaded. {call.address.mask(error.message)}"
        raise HornbookError(error.code, message, error.status) from None
    kind, _, subtype = got.media_type.partition("/")
    return subtype.partition("+")[0] if kind == "image" else "png", got.content


def _failure(refusal: Refusal) -> Map:
    error = error_in(refusal.body) or refusal.body
    told: Map = {"message": refusal.error.message, "status": refusal.error.status}
    if as_map(error).get("code") in _SAFETY_CODES or "safety system" in reason_of(error).lower():
        return {"failure": "safety", **told}
    if refusal.status in _BUSY_STATUSES and not is_out_of_credit(refusal.status, refusal.body):
        wait = min(refusal.wait, LONGEST_WAIT)
        return {"failure": "busy", **told, "retry_after_ms": round(1000 * wait)}
    raise HornbookError(_FAILED, refusal.error.message, refusal.error.status)
