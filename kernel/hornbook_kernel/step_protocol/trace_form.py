"""Values as a trace shows them: without files' bytes or secrets, and of bounded length."""

import re
from typing import Final

from hornbook_kernel.step_protocol.content import FILE_PARTS, IMAGE_PARTS, address_of, file_of
from hornbook_kernel.values import (
    MISSING,
    Map,
    Value,
    as_map,
    cut,
    export,
    json_text,
    length,
    size_of,
)
from hornbook_kernel.values.remembering import remembered

REDACTED: Final = "[REDACTED]"

_MEDIA_TYPE: Final = r"data:([\w.+-]{1,127}/[\w.+-]{1,127})(?:;[\w.+-]{1,40}=[\w.+-]{1,80}){0,4}"
_WHOLE_DATA_URI: Final = re.compile(_MEDIA_TYPE + r"(;base64)?,(.*)", re.A | re.S | re.I)
_INNER_DATA_URI: Final = re.compile(_MEDIA_TYPE + r"(;base64),([A-Za-z0-9+/]*=*)", re.A | re.I)
_SECRET_KEY: Final = re.compile(
    "x?apikey|authorization|(?:access|refresh|id|auth|bearer)?token|password|(?:client)?secret"
    "|privatekey|credentials?"
)
_NOT_IN_A_NAME: Final = re.compile("[^a-z0-9]")
_SECRET_NAME: Final = re.compile(
    "token|secret|password|credential|authorization|(?:api|private).?key", re.I
)
# No value's JSON is longer than this many times its size: a control character takes six units.
_MOST_JSON_PER_UNIT: Final = 6


def trace_form(value: Value) -> Value:
    """Plain JSON data in which every data URI and media part is a short reference."""
    if isinstance(value, str):
        return _without_data(value) if "data:" in value else value
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, list):
        return list(map(trace_form, value))
    if isinstance(value, dict):
        if "type" in value and (part := _part_reference(value)):
            return part
        shown: Map = {}
        for key, item in value.items():
            # Most members stand as they are, and a call for each would be most of the work.
            if type(item) is str and "data:" not in item:
                shown[key] = item
            elif item is not MISSING:
                shown[key] = trace_form(item)
        return shown
    plain: Value = export(value)
    return plain


def bounded(value: Value, most: int, known_size: int = 0) -> Value:
    """The value itself, or the start of its JSON when that is longer than `most`."""
    if (known_size or size_of(value)) * _MOST_JSON_PER_UNIT <= most:
        return value
    text = json_text(value)
    if length(text) <= most:
        return value
    return {"truncated": True, "preview": cut(text, most)}


def excerpt(value: Value, most: int) -> Value:
    """Prepare a value for a record's `input`.

    Secrets are removed before it is cut, since a preview no longer has their keys.
    """
    size = size_of(value)
    shown = _without_secrets(trace_form(value))
    return bounded(shown, most, size if shown == value else 0)


def names_a_secret(name: str) -> bool:
    """Whether a variable, a path's last part or a query parameter looks like a credential."""
    return _SECRET_NAME.search(name) is not None


def reference(address: str) -> Map:
    """Where a picture or file was, without its bytes."""
    if data := _WHOLE_DATA_URI.fullmatch(address):
        return _data_reference(data)
    if address.lower().startswith(("http://", "https://")):
        return {"kind": "remote_url", "url": address}
    if address.startswith("viablelab-research-asset://"):
        return {"kind": "research_asset_ref", "url": address}
    return {"redacted": True, "length": length(address)}


def _without_data(text: str) -> Value:
    if data := _WHOLE_DATA_URI.fullmatch(text):
        return _data_reference(data)
    return _INNER_DATA_URI.sub(lambda inner: json_text(_data_reference(inner)), text)


def _data_reference(data: re.Match[str]) -> Map:
    media_type, is_base64, payload = data.groups()
    return {
        "redacted": True,
        "kind": "data_uri",
        "mime_type": media_type.lower() if is_base64 else None,
        "bytesApprox": len(payload) * 3 // 4 if is_base64 else None,
    }


def _part_reference(part: Map) -> Map | None:
    kind = part["type"]
    if kind not in IMAGE_PARTS + FILE_PARTS or not (address := address_of(part)):
        return None
    if kind in IMAGE_PARTS:
        detail = as_map(part.get("image_url")).get("detail")
        extra: Map = {"detail": detail} if isinstance(detail, str) else {}
        return {"type": kind, "image_url": reference(address) | extra}
    file = file_of(part)
    named: Map = {key: trace_form(file.get(key)) for key in ("filename", "mime_type")}
    return {"type": kind, "file": named | {"source": reference(address)}}


@remembered
def _is_secret_key(key: str) -> bool:
    return _SECRET_KEY.fullmatch(_NOT_IN_A_NAME.sub("", key.lower())) is not None


def _without_secrets(value: Value) -> Value:
    if isinstance(value, list):
        return [_without_secrets(item) for item in value]
    if isinstance(value, dict):
        return {
            key: REDACTED if _is_secret_key(key) else _without_secrets(item)
            for key, item in value.items()
        }
    return value
