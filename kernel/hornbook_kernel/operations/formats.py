"""The `formats` operation: validate a document (FMT-27)."""

from collections.abc import Iterable

from hornbook_kernel.formats import validate
from hornbook_kernel.schema_check import Fault
from hornbook_kernel.values import Fields, Map, Value, to_units


def perform(fields: Fields) -> Map:
    if "document" not in fields:
        raise fields.fault("document", "is required")
    validation = validate(
        fields.value("document"), fields.text("kind", None), as_intended=fields.flag("as_intended")
    )
    report = validation.to_json()
    return {
        "valid": validation.valid,
        "kind": validation.kind,
        "errors": _paths(validation.errors),
        "warnings": _paths(validation.warnings),
        "error_details": report["errors"],
        "warning_details": report["warnings"],
    }


def _paths(faults: Iterable[Fault]) -> list[Value]:
    return [*sorted({fault.path for fault in faults}, key=to_units)]
