"""A reply's audio and pictures, given addresses that a browser can open."""

import base64
import re
import secrets
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Final

from hornbook._api.results import RunResult
from hornbook_kernel.values import Map

MEDIA_TYPES: Final = {
    **{ending: f"audio/{ending}" for ending in ("aac", "flac", "mpeg", "ogg", "wav", "webm")},
    **{ending: f"image/{ending}" for ending in ("gif", "jpeg", "png", "webp")},
    "mp3": "audio/mpeg",
    "opus": "audio/ogg",
    "m4a": "audio/mp4",
    "jpg": "image/jpeg",
}
"""By a file's ending. SVG is not among them, since it can hold a script."""

_MOST: Final = {"image": 4, "audio": 2}
_DATA_URL: Final = re.compile(r"data:(?:audio|image)/([a-z0-9]+);base64,(.*)", re.DOTALL)


def address_attachments(
    result: RunResult, made: Mapping[str, Path]
) -> tuple[RunResult, dict[str, bytes]]:
    """The result with only what a page may show, and the files to keep, by name.

    `made` holds the run's own files. Anything else must be a data URL, or at an https address.
    """
    text, files = result.text, dict[str, bytes]()
    shown: list[Map] = []
    for attachment in (each for each in result.attachments if isinstance(each, dict)):
        address = url = str(attachment.get("url"))
        kind = "audio" if attachment.get("type") == "audio" else "image"
        ending, content = _file(address, made)
        if content and ending in MEDIA_TYPES:
            kind, name = MEDIA_TYPES[ending].partition("/")[0], f"{secrets.token_hex(16)}.{ending}"
            url = f"/media/{name}"
        elif not address.startswith("https://"):
            continue
        if sum(each["type"] == kind for each in shown) < _MOST[kind]:
            shown.append({"type": kind, "url": url})
            if content:
                files[url.removeprefix("/media/")] = content
                text = text.replace(address, url)
    return replace(result, text=text, attachments=shown), files


def _file(address: str, made: Mapping[str, Path]) -> tuple[str, bytes]:
    if path := made.get(address):
        return path.suffix[1:].lower(), path.read_bytes()
    try:
        inline = _DATA_URL.fullmatch(address)
        return (inline[1], base64.b64decode(inline[2])) if inline else ("", b"")
    except ValueError:
        return "", b""
