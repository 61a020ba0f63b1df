"""The `misleading` operation: a wrong answer announced or approved in a reply (spec/answers.md)."""

from hornbook_kernel.answers import misleads
from hornbook_kernel.values import Fields, Map, to_text


def perform(fields: Fields) -> Map:
    answer, question = to_text(fields.value("answer")), fields.text("question", "")
    said, reply = fields.texts("said"), fields.text("reply")
    locale, asked = fields.text("locale", ""), fields.text("asked", "")
    return {"misleads": misleads(answer, question, said, reply, locale, asked)}
