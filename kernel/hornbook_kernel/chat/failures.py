"""Finding a failure in what an endpoint sent, whatever its HTTP status (CHAT-20 to CHAT-23).

A body here is a whole answer, one chunk of a stream, or an error body.
"""

from typing import Final

from hornbook_kernel.chat.distress import distress, is_about_self_harm, names_self_harm
from hornbook_kernel.chat.finish_reasons import finish_reason
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, cut, json_text, trim

_REASON_LENGTH: Final = 500


def provider_error(message: str, status: int = 502) -> HornbookError:
    return HornbookError("provider_error", message, status)


def first_choice(body: Value) -> Map:
    return _first(as_map(body).get("choices"))


def error_in(body: Value) -> Value:
    """Find the error that the body reports, at its top or on its choice. None if it has none."""
    top = _first(body) if isinstance(body, list) else as_map(body)
    if top.get("object") == "error":
        return top.get("error") or top
    return top.get("error") or first_choice(top).get("error") or None


def reason_of(error: Value) -> str:
    """Give an error in the endpoint's own words, cut to fit in a message."""
    fields = as_map(error)
    words = as_text(error) or as_text(fields.get("message")) or as_text(fields.get("detail"))
    return cut(trim(words) or json_text(error), _REASON_LENGTH)


def is_blocked(body: Value) -> bool:
    """Whether the endpoint's content filter refused the conversation or stopped the reply."""
    error = as_map(error_in(body))
    return (
        error.get("code") == "content_filter"
        or bool(as_list(as_map(error.get("metadata")).get("reasons")))
        or finish_reason(first_choice(body)) == "content_filter"
        or shows_distress(body)
    )


def shows_distress(body: Value) -> bool:
    """Whether the body is a refusal for self-harm, in any of the shapes of SAFE-15."""
    if error := error_in(body):
        return names_self_harm(error)
    choice = first_choice(body)
    if finish_reason(choice) == "content_filter":
        reports = [{key: item for key, item in choice.items() if key not in ("message", "delta")}]
        if names_self_harm([*reports, as_map(body).get("prompt_filter_results")]):
            return True
    message = as_map(choice.get("message"))
    return not message.get("content") and is_about_self_harm(as_text(message.get("refusal")))


def raise_failure(body: Value) -> None:
    """Raise the failure that the body reports, if it reports one."""
    if is_blocked(body):
        if shows_distress(body):
            raise distress()
        message = "The model endpoint's content filter blocked the reply."
        raise HornbookError("model_reply_blocked", message)
    if error := error_in(body):
        raise provider_error(f"The model endpoint reported a failure: {reason_of(error)}")
    if finish_reason(first_choice(body)) == "error":
        raise provider_error("The model endpoint failed part of the way, and gave no reason.")


def _first(items: Value) -> Map:
    return as_map(items[0]) if isinstance(items, list) and items else {}
