"""The `leak` operation: the key in a reply, or in a reviewer's reason (spec/answers.md)."""

from hornbook_kernel.answers import states_answer, without_key
from hornbook_kernel.values import Fields, Map, to_text


def perform(fields: Fields) -> Map:
    answer, question = to_text(fields.value("answer")), fields.text("question", "")
    locale = fields.text("locale", "")
    if "reason" in fields and "reply" not in fields:
        explanation = fields.text("explanation", "")
        return {"text": without_key(fields.text("reason"), answer, explanation, question, locale)}
    said, reply = fields.texts("said"), fields.text("reply")
    return {"states_answer": states_answer(answer, question, said, reply, locale)}
