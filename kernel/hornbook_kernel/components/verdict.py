"""A judge's verdict on a reply, whether a model or a component gave it (COMP-11)."""

import re
from typing import Final

from hornbook_kernel.chat.json_reply import read_json
from hornbook_kernel.values import Map, Value, as_map, as_text, cut, trim

_REASON_LENGTH: Final = 600
_FENCE: Final = re.compile(r"\A```(?:json)?|```\Z", re.IGNORECASE)


def read_verdict(answer: Value) -> Map | None:
    """Read `{verdict, reason}` from an object, or from text that holds one.

    Gives None if there is no verdict.
    """
    if isinstance(answer, str):
        answer = read_json(trim(_FENCE.sub("", trim(answer))))
    fields = as_map(answer)
    verdict = as_text(fields.get("verdict")).lower()
    if verdict not in ("pass", "fail"):
        return None
    reason = cut(trim(as_text(fields.get("reason"))), _REASON_LENGTH)
    return {"verdict": verdict, "reason": reason or None}
