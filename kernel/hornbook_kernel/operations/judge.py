"""The `judge` operation: reading what a judge model wrote."""

from hornbook_kernel.components.verdict import read_verdict
from hornbook_kernel.values import Fields, Map


def perform(fields: Fields) -> Map:
    return read_verdict(fields.text("answer")) or {"verdict": "error", "reason": None}
