"""Writes a format's JSON Schema from the declaration that the kernel reads it by."""

from typing import Any, Literal, get_args, get_origin

from hornbook_kernel.task_memory.shapes import RULES, Field, Leaf, Schema, bare, fields_of


def json_schema(shape: type, *, closed: bool = False) -> Schema:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | {"title": shape.__name__} | _schema(shape, closed)


def _schema(kind: Any, closed: bool) -> Schema:
    if isinstance(kind, Leaf):
        return kind.schema
    if get_origin(kind) is Literal:
        return {"enum": list(get_args(kind))}
    if get_origin(kind) is list:
        return {"type": "array", "items": _schema(bare(get_args(kind)[0]), closed)}
    fields = fields_of(kind)
    schema = {
        "description": kind.__doc__,
        "type": "object",
        "required": [f.key for f in fields if not (f.optional or f.default)],
        "properties": {f.key: _field_schema(f, closed) for f in fields},
        "allOf": [rule.schema for rule in RULES.get(kind, ()) if rule.schema],
    }
    said = {keyword: value for keyword, value in schema.items() if value}
    return said | {"additionalProperties": False} if closed else said


def _field_schema(field: Field, closed: bool) -> Schema:
    schema = _schema(field.kind, closed)
    return schema | {"default": field.default.value} if field.default else schema
