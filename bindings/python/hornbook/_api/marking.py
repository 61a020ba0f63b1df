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
    """Mark a response to an item of a question set. No model is asked.

    `response` is a text or a number, a choice's letter, or a list of those where the item takes
    several. A `locale` such as `de` settles whether `1.250` has decimals or thousands.
    Raises `HornbookError` with the code `invalid_question` if the item cannot be asked.
    """
    parts = Wording(dict(wording or {}))
    marked = mark(read_item(adopt(item), locale), adopt(response), parts)
    return replace(marked, response=export(marked.response))
