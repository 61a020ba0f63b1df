"""An event's data, cut down to what the learning-events schema allows (WORK-19).

The schema is the one table of fields, so whatever is kept is valid.
"""

import math
import re
from itertools import islice
from typing import Final, TypeGuard

from hornbook_kernel.schema_check.bundle import Schema, bundled_schemas, schema_id
from hornbook_kernel.values import Map, Value, as_map, cut, is_number, round_half_up

_CAPS: Final = {"ms": 10**8, "count": 10**7}


def _definition(name: str) -> Schema:
    definitions: dict[str, Schema] = bundled_schemas()[schema_id("learning-events")]["$defs"]
    return definitions[name]


def event_data(event_type: str, sent: Value) -> Map:
    fields = _definition(event_type)["properties"]
    kept = (
        (key, _field(fields[key], value)) for key, value in as_map(sent).items() if key in fields
    )
    return {key: value for key, value in kept if value is not None}


def _field(schema: Schema, value: Value) -> Value:
    """Fit a value to its field's schema. Gives None for a value of the wrong kind."""
    name = schema.get("$ref", "").rpartition("/")[2]
    if name in _CAPS:
        return int(round_half_up(min(max(value, 0), _CAPS[name]))) if _is_finite(value) else None
    if name == "flat":
        return _flat(_definition(name), value) if isinstance(value, dict) else None
    schema = _definition(name) if name else schema
    if "enum" in schema:
        return value if value in schema["enum"] else None
    if isinstance(value, str) and "string" in schema["type"]:
        if "pattern" in schema:
            return value if re.fullmatch(schema["pattern"], value) else None
        return cut(value, schema["maxLength"])
    kind = "boolean" if isinstance(value, bool) else "number" if _is_finite(value) else None
    return value if kind and kind in schema["type"] else None


def _flat(schema: Schema, entries: Map) -> Map:
    kept = (
        (key, _field(schema["additionalProperties"], value))
        for key, value in islice(entries.items(), schema["maxProperties"])
        if re.fullmatch(schema["propertyNames"]["pattern"], key)
    )
    return {key: value for key, value in kept if value is not None}


def _is_finite(value: Value) -> TypeGuard[float]:
    return is_number(value) and math.isfinite(value)
