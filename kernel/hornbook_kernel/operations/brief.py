"""`brief`: what a tutor is told for one message, and the act that its reply must be."""

from hornbook_kernel.teaching import teaching_warnings
from hornbook_kernel.teaching.briefing import Briefing
from hornbook_kernel.teaching.resolving import resolve
from hornbook_kernel.teaching.situation import SITUATION_FIELDS, Situation
from hornbook_kernel.values import Fields, Map, Value
from hornbook_kernel.wording import Wording


def perform(fields: Fields) -> Map:
    fields.only(("teaching", "section", *SITUATION_FIELDS, "picker", "wording"))
    settings, wording = fields.value("teaching"), Wording(fields.map("wording", None))
    teaching = resolve(settings, fields.text("section", None), wording)
    briefing = Briefing(teaching, Situation.from_json(fields), wording)
    warnings: list[Value] = [
        {"path": path, "message": text} for path, text in teaching_warnings(settings)
    ]
    return _result(briefing, fields.inner("picker")) | {"warnings": warnings}


def _result(briefing: Briefing, picker: Fields) -> Map:
    """Give the brief, with the picker's request if the picker has not yet answered.

    A host with a picker calls twice: first for that request, and then with its answer or error.
    """
    picker.only(("model", "answer", "error"))
    request = briefing.picker_request(picker.text("model")) if picker.entries else None
    if request is None:
        return briefing.by_rules().to_json()
    if (error := picker.text("error", None)) is not None:
        return briefing.without_picker(error or "The picker failed.").to_json()
    if picker.value("answer") is not None:
        return briefing.by_picker(picker.value("answer")).to_json()
    return briefing.by_rules().to_json() | {"picker_request": request.to_json()}
