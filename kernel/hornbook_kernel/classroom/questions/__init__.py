"""Questions: reading items, marking responses, and what a learner may know (spec/questions.md)."""

from hornbook_kernel.classroom.questions.items import Item, read_item, read_items
from hornbook_kernel.classroom.questions.marking import Mark, mark
from hornbook_kernel.classroom.questions.quiz import Quiz, read_quiz
from hornbook_kernel.classroom.questions.views import key_text, learner_view, question_text

__all__ = [
    "Item",
    "Mark",
    "Quiz",
    "key_text",
    "learner_view",
    "mark",
    "question_text",
    "read_item",
    "read_items",
    "read_quiz",
]
