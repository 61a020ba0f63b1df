"""The `work_concern` operation: whether saving a learner's work raises a concern (CONC-19)."""

from hornbook_kernel.concerns import read_school_phrases, read_work
from hornbook_kernel.values import Fields, Map


def perform(fields: Fields) -> Map:
    text, before, listed = fields.text("text"), fields.text("before", ""), fields.value("phrases")
    found = read_work(text, before, None if listed is None else read_school_phrases(listed))
    if found is None:
        return {"level": "none", "kinds": [], "passage": ""}
    concern = found.concern
    return {"level": concern.level, "kinds": list(concern.kinds), "passage": found.passage}
