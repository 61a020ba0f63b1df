"""`questions`: one item as a learner and a reviewer get it, and the marks of some responses."""

from hornbook_kernel.classroom.questions import (
    key_text,
    learner_view,
    mark,
    question_text,
    read_item,
)
from hornbook_kernel.values import Fields, Map


def perform(fields: Fields) -> Map:
    item = read_item(fields.map("item"), fields.text("locale", ""))
    marks = [mark(item, response) for response in fields.items("responses")]
    return {
        "view": learner_view(item),
        "question": question_text(item),
        "answer_key": key_text(item),
        "read": [each.response for each in marks],
        "correct": [each.correct for each in marks],
        "scores": [each.score for each in marks],
        "verdicts": [each.verdict for each in marks],
        "advice": [each.advice for each in marks],
    }
