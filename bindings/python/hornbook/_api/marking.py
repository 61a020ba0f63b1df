"""Marking a response to one question, as an answer box does."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from hornbook_kernel.classroom.questions import Mark, mark, read_item
from hornbook_kernel.values import adopt, export
from hornbook_kernel.wording import Wording


def mark_answer(
    item: Mapping[str, Any],
    response: str | float | Sequence[str | float],
    *,
    locale: str = "",
    wording: Mapping[str, str] | None = None,
) -> Mark:
    """Mark a learner's response to one question of a question set. No model is called.

    `response` is a text, a number or a choice's letter, or a list of those if the question takes
    several. `locale` says how numbers are written: with `de`, `1.250` means 1250. Raises
    `HornbookError` with the code `invalid_question` if `item` is not a usable question.
    """
    parts = Wording(dict(wording or {}))
    marked = mark(read_item(adopt(item), locale), adopt(response), parts)
    return replace(marked, response=export(marked.response))
