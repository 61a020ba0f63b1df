"""Statement ids: a version 5 UUID of whose record it is and of the entry, as written."""

import hashlib
import json
from typing import Final

from hornbook_kernel.values import Map, Value, json_text, to_units
from hornbook_kernel.values.json import library_json

_NAMESPACE: Final = bytes.fromhex("85904702c63a51b680a66d17f20e12a7")
_VARIANT: Final = dict(zip("0123456789abcdef", "89ab" * 4, strict=True))

_SORTED: Final = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, allow_nan=False, sort_keys=True, separators=(",", ":")
)


class StatementIds:
    """The ids of one record's statements (XAPI-20)."""

    def __init__(self, scope: list[Value]) -> None:
        opening = canonical_json(scope).removesuffix("]") + ","
        self._opening = hashlib.sha1(_NAMESPACE + opening.encode(), usedforsecurity=False)

    def of(self, source: Map) -> str:
        name = self._opening.copy()
        name.update(f"{canonical_json(source)}]".encode())
        h = name.hexdigest()
        return f"{h[:8]}-{h[8:12]}-5{h[13:16]}-{_VARIANT[h[16]]}{h[17:20]}-{h[20:32]}"


def canonical_json(value: Map | list[Value]) -> str:
    """Write canonical JSON (XAPI-21).

    The library's encoder is far quicker, and is used wherever it cannot differ.
    """
    text = library_json(value, _SORTED)
    if text and (text.isascii() or max(text) < "\ud800"):
        return text
    return json_text(_in_unit_order(value))


def _in_unit_order(value: Value) -> Value:
    if isinstance(value, dict):
        return {key: _in_unit_order(value[key]) for key in sorted(value, key=to_units)}
    return [_in_unit_order(item) for item in value] if isinstance(value, list) else value
