"""`diagnose`: the faulty procedure behind a wrong answer (spec/diagnosis.md)."""

from hornbook_kernel.teaching.diagnosis.naming import fitting_procedures, named
from hornbook_kernel.values import Fields, Map, to_text
from hornbook_kernel.wording import Wording


def perform(fields: Fields) -> Map:
    question, said = fields.text("question"), fields.text("said")
    answer, locale = to_text(fields.value("answer")), fields.text("locale", "")
    fitting = fitting_procedures(question, said, answer, locale)
    if diagnosis := named(fitting):
        return diagnosis.to_json(Wording(fields.map("wording", None)))
    return {"id": None, "does": None, "also": [*fitting]}
