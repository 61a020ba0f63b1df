"""Filters a course's `info` down to what learners may see (COURSE-8)."""

import re
from typing import Final

from hornbook_kernel.values import Map, Value, as_map, as_text

_LINK_KEY: Final = re.compile(r"(?:.*_)?(?:url|link|href)", re.DOTALL)
_WEB_ADDRESS: Final = re.compile(r"https?://", re.IGNORECASE | re.ASCII)


def public_information(info: Value) -> Map:
    return as_map(_public(info))


def _public(value: Value) -> Value:
    if isinstance(value, list):
        return [_public(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {key: _public(part) for key, part in value.items() if _is_public(key, value)}


def _is_public(key: str, holder: Map) -> bool:
    if key == "email":
        return holder.get("show_email") is True
    return not _LINK_KEY.fullmatch(key) or bool(_WEB_ADDRESS.match(as_text(holder[key])))
