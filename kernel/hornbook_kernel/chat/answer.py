"""Reading a whole answer: plain text, or an OpenAI chat completion (CHAT-1 to CHAT-7)."""

from itertools import count

from hornbook_kernel.chat.completion import Completion, ToolCall, Usage
from hornbook_kernel.chat.failures import first_choice, provider_error, raise_failure
from hornbook_kernel.chat.finish_reasons import finish_reason
from hornbook_kernel.chat.thinking import without_thinking
from hornbook_kernel.values import Value, as_list, as_map, as_text, is_whole, json_text, trim
from hornbook_kernel.values.numbers import LARGEST_EXACT


def read_answer(answer: Value) -> Completion:
    """Read a model's whole answer as a completion.

    Raises `provider_error` or `model_reply_blocked` when the answer reports a failure.
    """
    if isinstance(answer, str):
        return Completion(without_thinking(answer), written=answer)
    raise_failure(answer)
    choice = first_choice(answer)
    message = choice.get("message")
    if not isinstance(message, dict):
        raise provider_error(
            "The model's answer is neither text nor a chat completion with a message in `choices`."
        )
    calls = _tool_calls(message.get("tool_calls"))
    written = written_text(message.get("content"))
    return Completion(
        content=without_thinking(written),
        written=written,
        finish_reason=_finish_reason(finish_reason(choice), bool(calls)),
        usage=read_usage(as_map(answer).get("usage")),
        tool_calls=calls,
        model=as_text(as_map(answer).get("model")) or None,
    )


def written_text(content: Value) -> str:
    """Give the text of a message's or a delta's `content`, with any thinking still in it."""
    if not isinstance(content, list):
        return as_text(content)
    parts = map(as_map, content)
    return "".join(as_text(part.get("text")) for part in parts if part.get("type") == "text")


def arguments_text(arguments: Value) -> str:
    """A tool call's arguments as text. Some endpoints send the object itself."""
    return json_text(arguments) if isinstance(arguments, dict | list) else as_text(arguments)


def _finish_reason(stated: str, has_calls: bool) -> str:
    if stated in ("", "stop", "tool_calls"):
        return "tool_calls" if has_calls else "stop"
    return stated


def read_usage(usage: Value) -> Usage:
    prompt, completion, total = (
        _tokens(as_map(usage).get(key))
        for key in ("prompt_tokens", "completion_tokens", "total_tokens")
    )
    return Usage(prompt, completion, total or prompt + completion)


def cached_tokens(usage: Value) -> int:
    """Count the prompt's tokens that came from a cache, under any name that providers use."""
    stated = as_map(usage)
    names = ("prompt_cache_hit_tokens", "cache_read_input_tokens")
    counts = (
        as_map(stated.get("prompt_tokens_details")).get("cached_tokens"),
        *map(stated.get, names),
    )
    return max(map(_tokens, counts))


def _tokens(stated: Value) -> int:
    return int(stated) if is_whole(stated) and 0 <= stated <= LARGEST_EXACT else 0


def _tool_calls(listed: Value) -> tuple[ToolCall, ...]:
    entries = [as_map(entry) for entry in as_list(listed)]
    taken = {as_text(entry.get("id")) for entry in entries}
    spare_ids = (f"call_{n}" for n in count(1) if f"call_{n}" not in taken)
    calls = []
    for entry in entries:
        function = as_map(entry.get("function"))
        if name := as_text(function.get("name")):
            arguments = arguments_text(function.get("arguments"))
            call_id = as_text(entry.get("id")) or next(spare_ids)
            calls.append(ToolCall(call_id, name, arguments if trim(arguments) else "{}"))
    return tuple(calls)
