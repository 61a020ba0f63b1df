"""A recording as a transcription service is sent it: an https address or base64, with a name."""

import re
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.step_protocol.content import address_of, file_of, is_audio_address
from hornbook_kernel.values import Value, as_text, trim

_MEDIA_TYPE: Final = re.compile(r"[a-z0-9.+-]{1,127}/[a-z0-9.+-]{1,127}")
_BASE64: Final = re.compile(r"([A-Za-z0-9+/]++)={0,2}")
_LINE_BREAKS: Final = str.maketrans("", "", " \t\r\n")


def read_recording(part: Value, step_id: str) -> tuple[str, str | None]:
    """A file part's audio and its name. Only an address may be left for its host to name."""
    file, address = file_of(part), trim(address_of(part))
    name, media_type = trim(as_text(file.get("filename"))), _plain(as_text(file.get("mime_type")))
    if address.startswith("https://"):
        last = address.partition("#")[0].partition("?")[0].rpartition("/")[2]
        by_type = name_for(media_type) if media_type else None
        return address, name or by_type or (last if is_audio_address(last) else None)
    if address.startswith("data:"):
        header, _, payload = address.removeprefix("data:").partition(",")
        media_type = _plain(header) or media_type
        digits = _digits(payload) if header.lower().endswith(";base64") else ""
    elif media_type and ":" not in address:
        digits = _digits(address)
    else:
        message = f'Step "{step_id}": the address of a recording must start https:// or data:.'
        raise HornbookError("transcribe_audio_invalid", message)
    if not (digits and media_type):
        message = f'Step "{step_id}": the recording is not base64 data with a media type.'
        raise HornbookError("transcribe_audio_invalid", message, 400)
    return f"data:{media_type};base64,{digits}", name or name_for(media_type)


def name_for(media_type: str) -> str:
    """Endpoints tell a recording's format by the ending of its name."""
    subtype = media_type.rpartition("/")[2].removeprefix("x-")
    return f"audio.{'mp3' if subtype == 'mpeg' else subtype}"


def _plain(media_type: str) -> str:
    plain = trim(media_type.partition(";")[0]).lower()
    return plain if _MEDIA_TYPE.fullmatch(plain) else ""


def _digits(payload: str) -> str:
    """The base64 on one line and padded, or empty text if it is not base64."""
    found = _BASE64.fullmatch(payload.translate(_LINE_BREAKS))
    if not found or len(found[1]) % 4 == 1:
        return ""
    return found[1] + "=" * (-len(found[1]) % 4)
