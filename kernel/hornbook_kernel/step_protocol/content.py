"""A message's content: text, or a list of parts that may hold pictures and files."""

import re
from collections.abc import Callable
from typing import Final

from hornbook_kernel.chat.parts import TEXT_PARTS
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, to_list, to_text, trim
from hornbook_kernel.wording import Wording

IMAGE_PARTS: Final = ("image_url", "input_image")
FILE_PARTS: Final = ("file", "input_file", "input_audio")

_AUDIO_ADDRESS: Final = re.compile(
    r"\Adata:audio/|\.(?:mp3|mpga|mpeg|m4a|wav|webm|ogg|oga|opus|flac|aac)(?:[?#]|\Z)", re.I
)


def part_type(part: Value) -> Value:
    return as_map(part).get("type")


def text_part(text: str) -> Map:
    return {"type": "text", "text": text}


def as_content(value: Value) -> Value:
    """Any value as content: parts stay parts, and everything else becomes text."""
    parts = to_list(value)
    known = (*TEXT_PARTS, *IMAGE_PARTS, *FILE_PARTS)
    return parts if parts and all(part_type(part) in known for part in parts) else to_text(value)


def media_of(content: Value) -> list[Value]:
    return [part for part in as_list(content) if part_type(part) not in TEXT_PARTS]


def with_media(content: Value, media: list[Value]) -> Value:
    """The content followed by each of these parts whose address it does not hold yet."""
    if not media:
        return content
    parts = list(content) if isinstance(content, list) else [text_part(as_text(content))]
    parts = [part for part in parts if part != text_part("")]
    addresses = {address_of(part) for part in parts} - {""}
    for part in media:
        address = address_of(part)
        if not address or address not in addresses:
            addresses.add(address)
            parts.append(part)
    return parts


def file_of(part: Value) -> Map:
    """A file part's fields, which stand either under `file` or on the part itself."""
    if part_type(part) == "input_audio":
        audio = as_map(as_map(part).get("input_audio"))
        kind = as_text(audio.get("format")) or "wav"
        return {
            "filename": f"audio.{kind}",
            "mime_type": f"audio/{kind}",
            "file_data": audio.get("data"),
        }
    return as_map(as_map(part).get("file", part))


def address_of(part: Value) -> str:
    """Where a picture's or a file's bytes are: a URL, or the data itself."""
    if part_type(part) in IMAGE_PARTS:
        image = as_map(part).get("image_url")
        return as_text(as_map(image).get("url", image))
    file = file_of(part)
    return as_text(file.get("file_data") or file.get("file_url") or file.get("url"))


def is_audio_address(address: str) -> bool:
    return _AUDIO_ADDRESS.search(address) is not None


def is_recording(part: Value) -> bool:
    if part_type(part) not in FILE_PARTS:
        return False
    file, address = file_of(part), address_of(part)
    return (
        as_text(file.get("mime_type")).lower().startswith("audio/")
        or address.startswith("data:audio/")
        or is_audio_address(as_text(file.get("filename")) or address)
    )


def without_recordings(content: Value, wording: Wording) -> Value:
    """Replace each recording by a note, with its words if they are known.

    No chat model is sent a recording.
    """

    def note(part: Value) -> str:
        file = file_of(part)
        transcript = file.get("transcript")
        if not isinstance(transcript, str):
            return wording("steps.recording_unheard", name=as_text(file.get("filename")) or "audio")
        words = trim(transcript)
        return (
            wording("steps.recording", words=words) if words else wording("steps.recording_silent")
        )

    return _replace_parts(content, is_recording, note)


def without_media(content: Value, wording: Wording) -> Value:
    """Replace each picture and file by a note that it was left out."""

    def note(part: Value) -> str:
        asset = as_text(as_map(as_map(part).get("research_asset")).get("asset_id"))
        return (
            wording("steps.asset_left_out", id=asset) if asset else wording("steps.media_left_out")
        )

    return _replace_parts(content, lambda part: part_type(part) in IMAGE_PARTS + FILE_PARTS, note)


def each_content(messages: list[Value], change: Callable[[Value], Value]) -> list[Value]:
    """The messages with every list of parts put through `change`."""
    return [
        message | {"content": change(message["content"])}
        if isinstance(message, dict) and isinstance(message.get("content"), list)
        else message
        for message in messages
    ]


def _replace_parts(
    content: Value, chosen: Callable[[Value], bool], note: Callable[[Value], str]
) -> Value:
    if not isinstance(content, list):
        return content
    return [text_part(note(part)) if chosen(part) else part for part in content]
