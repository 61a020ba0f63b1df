"""`measures`: one learner's metrics, skills and writing. The input is the record."""

from hornbook_kernel.evidence.measures import key_rows_by_name, measure
from hornbook_kernel.evidence.records import read_record
from hornbook_kernel.values import Fields, Map, Value, as_map


def perform(fields: Fields) -> Map:
    record: Map = {key: _as_objects(fields.value(key)) for key in ("events", "turns")}
    return key_rows_by_name(measure(read_record(record)))


def _as_objects(entries: Value) -> Value:
    """An entry that is neither an object nor null has no fields (MEAS-1)."""
    if not isinstance(entries, list):
        return entries
    return [None if entry is None else as_map(entry) for entry in entries]
