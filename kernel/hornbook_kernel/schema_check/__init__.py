"""Checking a document against one of the bundled JSON Schemas (spec/formats.md).

`jsonschema` decides and explains. `jsonschema-rs`, where it is installed, only spares a valid
document that slower pass. Each is imported when it is first needed.
"""

from functools import cache
from typing import TYPE_CHECKING, Any

from hornbook_kernel.schema_check.bundle import KINDS, bundled_schemas, schema_id
from hornbook_kernel.schema_check.fault import Fault, quoted
from hornbook_kernel.schema_check.plain import is_plain
from hornbook_kernel.values import Value

if TYPE_CHECKING:
    from jsonschema_rs import Draft202012Validator

__all__ = ["KINDS", "Fault", "check_schema", "is_plain", "quoted"]


def check_schema(kind: str, document: Value, *, known_plain: bool = False) -> list[Fault]:
    """Every way in which the document breaks the schema of `kind`, which is one of `KINDS`.

    A caller that has already asked `is_plain` passes the answer on, to save a second walk.
    """
    if (known_plain or is_plain(document)) and _quickly_accepted(kind, document):
        return []
    from hornbook_kernel.schema_check.keywords import schema_faults

    return schema_faults(kind, document)


def _quickly_accepted(kind: str, document: Any) -> bool:
    validator = _quick_validator(kind)
    try:
        return validator is not None and validator.is_valid(document)
    except ValueError:  # Half a surrogate pair, for one, is not text to Rust.
        return False


@cache
def _quick_validator(kind: str) -> "Draft202012Validator | None":
    try:
        import jsonschema_rs
    except ImportError:
        return None
    schemas = bundled_schemas()
    registry = jsonschema_rs.Registry(list(schemas.items()))
    return jsonschema_rs.Draft202012Validator(
        schemas[schema_id(kind)], registry=registry, validate_formats=False
    )
