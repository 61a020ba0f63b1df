"""The tools' input schemas, and checking a call against one.

Clients drop a tool whose schema is valid but unusual. So each value has one `type`, every list
has `items`, and there is no `anyOf` or `$ref`: a rule of "either this or that" is code.
"""

import json
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, Final, TypeAlias

from jsonschema import Draft202012Validator, ValidationError

from hornbook_kernel.errors import HornbookError, limit_exceeded
from hornbook_kernel.limits import ENVELOPE_NESTING, MIB
from hornbook_kernel.schema_check import messages, quoted
from hornbook_kernel.values import Map, adopt, as_map, export

Arguments: TypeAlias = Mapping[str, Any]
"""A call's arguments, whose kinds the tool's schema has checked and no type checker can see."""

_MOST_BYTES: Final = MIB
_MOST_FAULTS: Final = 20


def fields(required: Iterable[str] = (), /, **properties: Map) -> Map:
    schema: Map = {"type": "object", "properties": {**properties}, "additionalProperties": False}
    if required:
        schema["required"] = [*required]
    return schema


def text(description: str, longest: int) -> Map:
    return {"type": "string", "description": description, "maxLength": longest}


def whole(description: str, least: int, most: int) -> Map:
    return {"type": "integer", "description": description, "minimum": least, "maximum": most}


def data(description: str) -> Map:
    return {"type": "object", "description": description}


def objects(description: str) -> Map:
    return {"type": "array", "description": description, "items": {"type": "object"}}


def model(description: str) -> Map:
    return text(description, 200)


DOCUMENT: Final = data("An agent file or a course package, as JSON and not as a path.")
AGENT: Final = text("The ref of one of a package's agents. By default the first.", 120)
TEACHING: Final = data("Teaching settings: goal, help, misconceptions, sections and so on.")
SECTION: Final[Map] = {
    "type": "string",
    "description": "The learner's section, whose own help level and note then apply.",
    "pattern": "^sec_[A-Za-z0-9_-]{1,64}$",
}
HISTORY: Final[Map] = {
    "type": "array",
    "description": "The earlier messages, oldest first.",
    "maxItems": 50,
    "items": fields(
        ["role", "content"],
        role={"type": "string", "enum": ["user", "assistant"]},
        content=text("What was said.", 20_000),
    ),
}


def check_arguments(given: Map, schema: Map, wrapped: str | None) -> Arguments:
    """The arguments, once they fit. The list named `wrapped` may come in its holder."""
    arguments = as_map(export(adopt(given, ENVELOPE_NESTING)))
    sent = json.dumps(arguments, ensure_ascii=False, separators=(",", ":"))
    if len(sent.encode(errors="replace")) > _MOST_BYTES:
        raise limit_exceeded(f"The arguments are over the limit of {_MOST_BYTES // MIB} MiB.")
    plain = arguments
    if wrapped and isinstance(holder := arguments.get(wrapped), dict):
        plain = arguments | {wrapped: holder.get(wrapped, holder)}
    errors = islice(Draft202012Validator(schema).iter_errors(plain), _MOST_FAULTS)
    if faults := dict.fromkeys(map(_fault, errors)):
        message = "The arguments do not fit the tool's input schema."
        raise HornbookError("invalid_arguments", message, 400, faults)
    return arguments


def _fault(error: ValidationError) -> str:
    schema: Any = error.schema
    given: Any = error.instance
    path = "arguments" + error.json_path.removeprefix("$")
    if error.validator == "required":
        return f"{path}: {messages.needs([key for key in schema['required'] if key not in given])}"
    if error.validator == "additionalProperties":
        unknown = next(key for key in given if key not in schema["properties"])
        known = ", ".join(schema["properties"]) or "nothing"
        return f"{path}: There is no {quoted(unknown)} here. It takes {known}."
    if error.validator == "pattern":
        return f"{path}: Must match {schema['pattern']}, and {quoted(given)} does not."
    return f"{path}: {messages.explain(error)}"
