"""The `suggest` operation: changes to teaching settings, and the settings with some applied."""

from hornbook_kernel.evidence.suggestions import apply_suggestion, suggest
from hornbook_kernel.values import Fields, Map


def perform(fields: Fields) -> Map:
    result: Map = {"suggestions": suggest(fields)}
    teaching = fields.value("teaching")
    for accepted in fields.each("apply"):
        result["teaching"] = teaching = apply_suggestion(teaching, accepted.entries)
    return result
