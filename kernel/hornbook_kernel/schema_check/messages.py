"""What a schema fault says. A message never repeats more of the document than one short text."""

import json
import math
from collections.abc import Collection, Iterable
from typing import Any, Final

from jsonschema import ValidationError

from hornbook_kernel.schema_check.bundle import Schema
from hornbook_kernel.schema_check.fault import quoted
from hornbook_kernel.values import Value, is_number, kind_of, number_text

_TYPES: Final = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "null": "null",
    "number": "a number",
    "object": "an object",
    "string": "text",
}

_BOUNDS: Final = {
    "minimum": "Must be at least {:,}.",
    "maximum": "Must be at most {:,}.",
    "minLength": "Is too short: the least length is {:,}.",
    "maxLength": "Is too long: the most is {:,} characters.",
    "minItems": "Has too few items: the least is {:,}.",
    "maxItems": "Has too many items: the most is {:,}.",
    "maxProperties": "Has too many keys: the most is {:,}.",
}


def explain(error: ValidationError) -> str:
    """Word an error from one of `jsonschema`'s own keywords. Replaced keywords word their own."""
    setting: Any = error.validator_value
    value: Any = error.instance
    match error.validator:
        case "type":
            wanted = _listed(_TYPES[name] for name in type_names(setting))
            return f"Must be {wanted}, not {_found(value)}."
        case "const":
            return _not_listed([setting], value)
        case "enum":
            return _not_listed(setting, value)
        case str(keyword) if keyword in _BOUNDS:
            return _BOUNDS[keyword].format(setting)
    return error.message


def inside(error: ValidationError) -> str:
    """Word an error in a member, for use in the message about the value that holds it."""
    return f"At {quoted('.'.join(map(str, error.path)))}: {explain(error)}"


def type_names(setting: str | list[str]) -> list[str]:
    return [setting] if isinstance(setting, str) else setting


def needs(keys: list[str]) -> str:
    return f"Needs {_listed((f'`{key}`' for key in keys), 'and')}."


def unknown_key(known: Collection[str]) -> str:
    return f"Is not a known key. Use {_listed(f'`{key}`' for key in known)}."


def no_form(branches: list[Schema]) -> str:
    return f"Must be {_listed(branch['title'] for branch in branches)}."


def several_forms(branches: list[Schema]) -> str:
    return f"Must be {_listed(branch['title'] for branch in branches)}, but only one of these."


def _not_listed(allowed: list[Value], value: Value) -> str:
    names = [f"`{item}`" if isinstance(item, str) else json.dumps(item) for item in allowed]
    complaint = f"Must be {_listed(names)}, not {_found(value)}."
    if isinstance(value, str) and (meant := value.strip().lower().removesuffix("s")) in allowed:
        return f"{complaint} Probably `{meant}` is meant."
    return complaint


def _found(value: Value) -> str:
    if isinstance(value, str):
        return f"the text {quoted(value)}" if value else "empty text"
    if is_number(value):
        return number_text(value) if math.isfinite(value) else "a number out of range"
    return json.dumps(value) if isinstance(value, bool) else kind_of(value)


def _listed(options: Iterable[str], joint: str = "or") -> str:
    *others, last = options
    return f"{', '.join(others)} {joint} {last}" if others else last
