"""The `concern` operation: what a learner wrote that an adult should see (spec/concerns.md)."""

from hornbook_kernel.concerns import read_concern, read_school_phrases
from hornbook_kernel.values import Fields, Map


def perform(fields: Fields) -> Map:
    text, listed = fields.text("text"), fields.value("phrases")
    concern = read_concern(text, None if listed is None else read_school_phrases(listed))
    return {"level": concern.level, "kinds": list(concern.kinds), "language": concern.language}
