"""`teaching`: a teacher's settings as one section's tutor would be given them."""

from hornbook_kernel.teaching import normalise, teaching_note, teaching_warnings
from hornbook_kernel.teaching.resolving import attach, resolve
from hornbook_kernel.values import Fields, Map
from hornbook_kernel.wording import Wording

_OWN_INSTRUCTIONS = "You are a tutor."


def perform(fields: Fields) -> Map:
    settings = fields.value("teaching")
    wording = Wording(fields.map("wording", None))
    teaching = resolve(settings, fields.text("section", None), wording)
    note = teaching_note(teaching.text if teaching else "", wording)
    result: Map = {
        "text": "\n\n".join(filter(None, (_OWN_INSTRUCTIONS, note))),
        "settings": normalise(settings),
        "context": teaching.context if teaching else None,
        "warnings": [{"path": path, "message": text} for path, text in teaching_warnings(settings)],
    }
    if "run_context" in fields:
        result["run_context"] = attach(fields.value("run_context"), teaching)
    return result
