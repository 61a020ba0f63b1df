"""Values to and from JSON text and a host's own Python data."""

import json
import math
import re
from collections.abc import Mapping
from itertools import accumulate
from json.encoder import encode_basestring
from typing import Any, Final, NoReturn

from hornbook_kernel.errors import HornbookError, bad_request, limit_exceeded
from hornbook_kernel.limits import DOCUMENT_BYTES, MIB, NESTING
from hornbook_kernel.values.kinds import MISSING, Map, Value, in_key_order
from hornbook_kernel.values.numbers import LARGEST_EXACT, nearest_double, number_text
from hornbook_kernel.values.size import too_deep
from hornbook_kernel.values.text import utf8_length

_ALL_BUT_BRACKETS: Final = re.compile(r'(?:[^][{}"]++|"(?:[^"\\]++|\\.)*+"?)++', re.S)
_EXPORTED_AS_THEY_ARE: Final = frozenset({str, int, bool, type(None)})
_AS_THEY_ARE: Final = frozenset({str, float, bool, type(None)})
_COMPACT: Final = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, allow_nan=False, separators=(",", ":")
)
_DEPTH_STEP: Final = {"[": 1, "{": 1, "]": -1, "}": -1}


def parse_json(text: str | bytes, nesting: int = NESTING) -> Value:
    """Read strict JSON. Bytes may be UTF-8, UTF-16 or UTF-32, with or without a mark.

    Raises `invalid_json` or `limit_exceeded`.
    """
    if (utf8_length(text) if isinstance(text, str) else len(text)) > DOCUMENT_BYTES:
        raise limit_exceeded(f"The JSON is larger than the limit of {DOCUMENT_BYTES // MIB} MiB.")
    try:
        if isinstance(text, bytes):
            text = text.decode(json.detect_encoding(text), "surrogatepass")
        _check_nesting(text, nesting)
        parsed: Value = json.loads(
            text, object_hook=in_key_order, parse_int=_whole_number, parse_constant=_refuse_constant
        )
    except UnicodeDecodeError as error:
        message = f"This is not UTF-8 text, at byte {error.start:,}. Save it as UTF-8."
        raise HornbookError("invalid_json", message, 400) from None
    except ValueError as error:
        cause = error if text.strip() else "it is empty"
        raise HornbookError("invalid_json", f"This is not JSON: {cause}.", 400) from None
    return parsed


def adopt(data: object, nesting: int = NESTING) -> Value:
    """A copy of a host's JSON-like data as a value. Raises `bad_request` or `limit_exceeded`."""

    def copy(item: object, depth: int) -> Value:
        if type(item) is not dict and (
            isinstance(item, (str, int, float)) or not isinstance(item, (list, tuple, Mapping))
        ):
            return _scalar(item)
        if depth > nesting:
            raise too_deep(nesting)
        if type(item) is not dict and isinstance(item, (list, tuple)):
            return [copy(member, depth + 1) for member in item]
        entries = {**item}
        for key, member in entries.items():
            if type(key) is not str:
                _check_key(key)
            # Most members stand as they are, and a call for each would be most of the work.
            kind = type(member)
            if not (kind in _AS_THEY_ARE or (kind is int and abs(member) <= LARGEST_EXACT)):
                entries[key] = copy(member, depth + 1)
        return in_key_order(entries)

    return copy(data, 1)


def _scalar(item: object) -> Value:
    if item is None or type(item) is bool:
        return item
    if isinstance(item, str):
        return str.__str__(item)
    if isinstance(item, int):
        return int(item) if abs(item) <= LARGEST_EXACT else nearest_double(item)
    if isinstance(item, float):
        return float(item)
    raise bad_request(f"A Python {type(item).__name__} is not JSON data. Convert it first.")


def export(value: Value) -> Any:
    """A copy as plain JSON data: nothing missing, nothing infinite, whole numbers as ints."""
    if isinstance(value, dict):
        # Most members stand as they are, and a call for each would be most of the work.
        copy = {**value}
        for key, item in value.items():
            if type(item) in _EXPORTED_AS_THEY_ARE:
                continue
            if item is MISSING:
                del copy[key]
            else:
                copy[key] = export(item)
        return copy
    if isinstance(value, list):
        return list(map(export, value))
    if isinstance(value, float):
        if value.is_integer() and abs(value) <= LARGEST_EXACT:
            return int(value)
        return value if math.isfinite(value) else None
    return None if value is MISSING else value


def json_text(value: Value) -> str:
    """Compact JSON, exactly as the formats count and compare it.

    A computed value must have passed `size_of` first.
    """
    text = (isinstance(value, (list, dict)) and library_json(value, _COMPACT)) or _written(value)
    # UTF-8 has no room for half a pair, so this escapes exactly those.
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


def library_json(value: Map | list[Value], encoder: json.JSONEncoder) -> str | None:
    """Write a list or map with Python's far quicker encoder, or give None where it may differ.

    The encoder must refuse NaN. It knows no `MISSING`, and spells some doubles in its own way.
    """
    try:
        text = encoder.encode(value)
    except (TypeError, ValueError):
        return None
    has_whole_double = ".0" in text and (".0," in text or ".0}" in text or ".0]" in text)
    has_exponent = ("+" in text and "e+" in text) or "e-0" in text
    return None if has_whole_double or has_exponent else text


def _written(value: Value) -> str:
    # Loops, since a comprehension would double the stack that each level of nesting takes.
    if isinstance(value, str):
        return encode_basestring(value)
    if type(value) is int:
        return str(value)
    if isinstance(value, dict):
        entries = []
        for key, item in value.items():
            if item is not MISSING:
                written = encode_basestring(item) if type(item) is str else _written(item)
                entries.append(f"{encode_basestring(key)}:{written}")
        return f"{{{','.join(entries)}}}"
    if isinstance(value, list):
        items = []
        for item in value:
            items.append(_written(item))
        return f"[{','.join(items)}]"
    if isinstance(value, bool):
        return "true" if value else "false"
    if value is None or value is MISSING or not math.isfinite(value):
        return "null"
    return number_text(value)


def _check_key(key: object) -> None:
    if not isinstance(key, str):
        raise bad_request(f"The keys of a JSON object are text, and {key!r} is not.")


def _check_nesting(text: str, nesting: int) -> None:
    """Refuse JSON that is nested too deep.

    This is done before parsing, since in WebAssembly a parser that runs out of stack cannot
    recover.
    """
    if text.count("[") + text.count("{") > nesting:
        steps = map(_DEPTH_STEP.__getitem__, _ALL_BUT_BRACKETS.sub("", text))
        if max(accumulate(steps), default=0) > nesting:
            raise too_deep(nesting)


def _whole_number(digits: str) -> float:
    return int(digits) if len(digits) < 16 and digits != "-0" else float(digits)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON number")
