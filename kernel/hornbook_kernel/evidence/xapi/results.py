"""A statement's `result`, and the filter that keeps free text out of it (XAPI-16 to XAPI-19)."""

from typing import Final

from hornbook_kernel.evidence.records import number
from hornbook_kernel.evidence.xapi.iris import EXTENSION_IRIS
from hornbook_kernel.values import Map, Value, number_text, round_half_up, well_formed

_NAMING_KEYS: Final = frozenset(
    ("set", "skill", "item_type", "color", "content_type", "asset_id", "source")
)
_RESERVED_KEYS: Final = frozenset(
    (
        *("verb", "object", "field", "correct", "success", "completion", "score", "max_score"),
        *("duration_ms", "response"),
    )
)
_TURN_KEYS: Final = ("first_output_ms", "signals", "after", "message", "reply")

# From here a number is written with an exponent, which a duration cannot have.
_TOO_MANY_SECONDS: Final = 1e21


def event_result(kind: str, data: Map, include_text: bool) -> Map:
    result: Map = {}
    if isinstance(success := data.get("success"), bool):
        result["success"] = success
    elif isinstance(correct := data.get("correct"), bool):
        result["success"] = correct
    if isinstance(completion := data.get("completion"), bool):
        result["completion"] = completion
    elif kind == "writing.submit":
        result["completion"] = True
    if "score" in data and (score := _score(data)):
        result["score"] = score
    if "duration_ms" in data and (duration := _duration(data["duration_ms"])):
        result["duration"] = duration
    if include_text and isinstance(response := data.get("response"), str):
        result["response"] = well_formed(response)
    extensions: Map = {}
    for key, value in data.items():
        if key in _RESERVED_KEYS:
            continue
        # Most of an event's data is counts, and a call for each would be most of the work.
        if (kept := value if type(value) is int else _kept(key, value, include_text)) is not None:
            extensions[EXTENSION_IRIS[key]] = kept
    if extensions:
        result["extensions"] = extensions
    return result


def turn_result(turn: Map, include_text: bool) -> Map:
    extensions: Map = {
        EXTENSION_IRIS[key]: kept
        for key in _TURN_KEYS
        if (kept := _kept(key, turn.get(key), include_text)) is not None
    }
    return {"extensions": extensions} if extensions else {}


def scalar(value: Value) -> Value:
    """Text, a finite number, true or false as it is sent. None for anything else."""
    if isinstance(value, str):
        return well_formed(value)
    return value if isinstance(value, int) else number(value)


def _kept(key: str, value: Value, include_text: bool) -> Value:
    if isinstance(value, int):
        return value
    if isinstance(value, dict):
        return {
            well_formed(name): kept
            for name, member in value.items()
            if (kept := _kept(name, member, include_text)) is not None
        } or None
    if isinstance(value, str) and not include_text and key not in _NAMING_KEYS:
        return None
    return scalar(value)


def _score(data: Map) -> Map | None:
    raw, most = number(data["score"]), number(data.get("max_score"))
    if raw is None:
        return None
    if most and 0 <= raw <= most:
        return {"raw": raw, "min": 0, "max": most, "scaled": raw / most}
    return {"raw": raw}


def _duration(value: Value) -> str | None:
    milliseconds = number(value)
    if milliseconds is None or milliseconds < 0:
        return None
    seconds = round_half_up(milliseconds / 10) / 100
    return f"PT{number_text(seconds)}S" if seconds < _TOO_MANY_SECONDS else None
