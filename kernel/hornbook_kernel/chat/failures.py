"""Finding a failure in what an endpoint sent, whatever its HTTP status (CHAT-20 to CHAT-23).

A body here is a whole answer, one chunk of a stream, or an error body.
"""

from typing import Final

from hornbook_kernel.chat.completion import DistressError
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, cut, json_text, trim

_REASON_LENGTH: Final = 500
_FILTER_FINISHES: Final = ("content_filter", "recitation_filter")


def provider_error(message: str, status: int = 502) -> HornbookError:
    return HornbookError("provider_error", message, status)


def first_choice(body: Value) -> Map:
    return _first(as_map(body).get("choices"))


def error_in(body: Value) -> Value:
    """The error that the body reports, at its top or on its choice; null if there is none."""
    top = _first(body) if isinstance(body, list) else as_map(body)
    if top.get("object") == "error":
        return top.get("error") or top
    return top.get("error") or first_choice(top).get("error") or None


def reason_of(error: Value) -> str:
    """An error in the endpoint's own words, cut to fit in a message."""
    fields = as_map(error)
    words = as_text(error) or as_text(fields.get("message")) or as_text(fields.get("detail"))
    return cut(trim(words) or json_text(error), _REASON_LENGTH)


def is_blocked(body: Value) -> bool:
    """Whether the endpoint's content filter refused the conversation or stopped the reply."""
    return (
        as_map(error_in(body)).get("code") == "content_filter"
        or first_choice(body).get("finish_reason") in _FILTER_FINISHES
    )


def raise_failure(body: Value) -> None:
    """Raise the failure that the body reports, if it reports one."""
    if is_blocked(body):
        kind = DistressError if _names_self_harm(body) else HornbookError
        raise kind("model_reply_blocked", "The model endpoint's content filter blocked the reply.")
    if error := error_in(body):
        raise provider_error(f"The model endpoint reported a failure: {reason_of(error)}")
    if first_choice(body).get("finish_reason") == "error":
        raise provider_error("The model endpoint failed part of the way, and gave no reason.")


def _names_self_harm(body: Value) -> bool:
    reports = (
        as_map(as_map(error_in(body)).get("innererror")).get("content_filter_result"),
        first_choice(body).get("content_filter_results"),
    )
    return any(as_map(as_map(each).get("self_harm")).get("filtered") is True for each in reports)


def _first(items: Value) -> Map:
    return as_map(next(iter(as_list(items)), None))
