"""A judge's verdict on a reply, whether a model or a component gave it (COMP-11)."""

import re
from contextlib import suppress
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, Value, as_map, as_text, cut, parse_json, trim

_REASON_LENGTH: Final = 600
_FENCE: Final = re.compile(r"\A```(?:json)?|```\Z", re.IGNORECASE)


def read_verdict(answer: Value) -> Map | None:
    """`{verdict, reason}` from an object, or from text that holds one. None if there is none."""
    fields = as_map(_json_in(answer) if isinstance(answer, str) else answer)
    verdict = as_text(fields.get("verdict")).lower()
    if verdict not in ("pass", "fail"):
        return None
    reason = cut(trim(as_text(fields.get("reason"))), _REASON_LENGTH)
    return {"verdict": verdict, "reason": reason or None}


def _json_in(text: str) -> Value:
    unfenced = trim(_FENCE.sub("", trim(text)))
    for candidate in (unfenced, text[max(text.find("{"), 0) : text.rfind("}") + 1]):
        with suppress(HornbookError):
            return parse_json(candidate)
    return None
