"""What becomes of earlier answers when a question is changed (QUES-30, QUES-31)."""

from hornbook_kernel.classroom.questions.items import Item
from hornbook_kernel.classroom.questions.marking import mark, read_response
from hornbook_kernel.classroom.questions.progress import ANSWERED, Progress, latest_response
from hornbook_kernel.classroom.questions.views import key_text, question_text, response_text
from hornbook_kernel.teaching.diagnosis import as_heard, diagnose
from hornbook_kernel.values import Map, Value, as_map, as_text


def diagnose_response(item: Item, sent: Value, locale: str) -> Map:
    """Give the `misconception` that stands beside a wrong answer's data, if any (WORK-32)."""
    said = response_text(item, read_response(item, sent))
    found = diagnose(question_text(item), said, key_text(item), locale)
    return {"misconception": as_heard(found.id)} if found else {}


def as_asked(event: Map, item: Item | None) -> Map:
    """Give an event's `question`, and an answer's `response`, in the words that the learner saw."""
    if asked := as_map(event.get("asked")):
        return asked
    data = as_map(event.get("data"))
    asked = {"question": question_text(item) if item else "", "type": item.type if item else ""}
    if event.get("type") == ANSWERED:
        said = response_text(item, _response(item, event)) if item else ""
        asked["response"] = said or as_text(data.get("response"))
    return asked


def revise_event(event: Map, before: Item | None, after: Item | None, locale: str = "") -> Map:
    """Give an answer's or a hint's event as it stands once `before` has become `after`."""
    if before is None and "asked" not in event:
        return event
    asked, was_replaced = as_asked(event, before), event.get("replaced") is True
    has_new_key = not (before and after and _key(before) == _key(after))
    if after and (asked["question"], asked["type"]) == _wording(after):
        revised = {key: value for key, value in event.items() if key not in ("asked", "replaced")}
    elif before and after and not (was_replaced or is_another_question(before, after)):
        revised = event | {"asked": asked}
    else:
        return event | {"asked": asked, "replaced": True}
    if event.get("type") == ANSWERED and (has_new_key or was_replaced):
        return _mark_again(revised, after, locale)
    return revised


def is_another_question(before: Item, after: Item) -> bool:
    """Say whether the item has changed so much that its earlier answers no longer apply."""
    is_reworded = _wording(before) != _wording(after)
    return before.type != after.type or (is_reworded and _key(before) != _key(after))


def _wording(item: Item) -> tuple[str, str]:
    return question_text(item), item.type


def _key(item: Item) -> object:
    right = [(choice.id, choice.text) for choice in item.right]
    in_order = right if item.type == "order" else sorted(right)
    return in_order, item.accepted, item.tolerance, item.case, item.locale


def _response(item: Item, event: Map) -> Value:
    return latest_response(item, Progress(latest=as_map(event.get("data"))))


def _mark_again(event: Map, item: Item, locale: str) -> Map:
    data, response = as_map(event.get("data")), _response(item, event)
    first, marked = event.get("first_mark", data.get("correct")), mark(item, response)
    data = {key: value for key, value in data.items() if key not in ("correct", "score")}
    if marked.correct is not None:
        data |= {"correct": marked.correct, "score": marked.score}
    kept = {
        key: value for key, value in event.items() if key not in ("misconception", "first_mark")
    }
    if first != marked.correct:
        kept["first_mark"] = first
    heard = diagnose_response(item, response, locale) if marked.correct is False else {}
    return kept | {"data": data} | heard
