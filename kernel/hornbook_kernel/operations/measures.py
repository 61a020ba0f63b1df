"""`measures`: one learner's metrics, skills and writing. The input is the record."""

from hornbook_kernel.evidence.measures import keyed, measure
from hornbook_kernel.evidence.records import read_record
from hornbook_kernel.values import Fields, Map


def perform(fields: Fields) -> Map:
    return keyed(measure(read_record(fields.entries)))
