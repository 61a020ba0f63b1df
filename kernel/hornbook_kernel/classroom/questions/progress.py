"""A learner's work on one item, which is kept as learning events and nothing else (QUES-17)."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from hornbook_kernel.classroom.questions.items import Item
from hornbook_kernel.classroom.questions.marking import chosen, read_response
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, Value, as_map, as_text, is_whole, json_text, parse_json

ANSWERED = "questions.answer"
HINTED = "questions.hint"

_LISTS = ("multiple", "order", "cloze")


@dataclass(slots=True)
class Progress:
    tries: int = 0
    hints: int = 0
    """How many have been opened."""
    latest: Map = field(default_factory=dict)
    """The data of the last answer's event."""
    answers: list[Map] = field(default_factory=list)
    """The event of each try."""

    @property
    def correct(self) -> bool | None:
        return correct if isinstance(correct := self.latest.get("correct"), bool) else None


def progress_by_item(
    events: Iterable[Map], panel: str, ends_when_right: bool
) -> dict[str, Progress]:
    """Sum up a panel's events for each item.

    With `ends_when_right`, tries after a right one do not count. Those arise when an answer is
    marked right only later (QUES-31).
    """
    found: dict[str, Progress] = {}
    for event in events:
        counts = event.get("type") in (ANSWERED, HINTED) and not event.get("replaced")
        if counts and event.get("panel") == panel:
            progress = found.setdefault(as_text(event.get("item")), Progress())
            data = as_map(event.get("data"))
            if event["type"] == ANSWERED:
                if not (ends_when_right and progress.correct):
                    progress.tries += 1
                    progress.latest = data
                    progress.answers.append(event)
            elif is_whole(index := data.get("index")):
                progress.hints = max(progress.hints, int(index) + 1)
    return found


def recorded_response(item: Item, response: Value) -> str:
    """Give a response as a record holds it, with choices under the author's ids."""
    if item.choices:
        ids: list[Value] = [choice.id for choice in chosen(item, response)]
        response = ids if item.type in _LISTS else ids[0]
    return json_text(response) if item.type in _LISTS else as_text(response)


def latest_response(item: Item, progress: Progress) -> Value:
    """The last response, as the learner would send it to the item as it now is."""
    response = progress.latest.get("response")
    if not isinstance(response, str):
        return None
    try:
        parts = parse_json(response) if item.type in _LISTS else response
    except HornbookError:  # The item was of another type when it was answered.
        return None
    if item.choices:
        letters = {choice.id: choice.letter for choice in item.choices}
        named = parts if isinstance(parts, list) else [parts]
        shown: list[Value] = [letters.get(as_text(each)) for each in named]
        parts = shown if item.type in _LISTS else shown[0]
    return read_response(item, parts)
