"""Translates a request for the Responses API into a request for a chat completion."""

from typing import Final

from hornbook_kernel.chat.parts import typed_text
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.schema_check import quoted
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text

_SAME: Final = ("model", "temperature", "top_p", "parallel_tool_calls", "service_tier", "user")
_STORED: Final = ("previous_response_id", "conversation", "prompt", "background")
_ROLES: Final = {
    "user": "user",
    "assistant": "assistant",
    "system": "system",
    "developer": "system",
}
_SEND_IT_ALL: Final = "This gateway stores no responses. Send the whole conversation as `input`."


def chat_request(body: Map) -> Map:
    """Translate the request. Raises an error with status 400 if any meaning would be lost."""
    for name in filter(body.get, _STORED):
        raise _unsupported(name, f"`{name}` cannot be used. {_SEND_IT_ALL}")
    text, is_streamed = as_map(body.get("text")), body.get("stream") is True
    fields: Map = {
        **_picked(body, *_SAME),
        "messages": _messages(body),
        "max_tokens": body.get("max_output_tokens"),
        "reasoning_effort": as_map(body.get("reasoning")).get("effort"),
        "verbosity": text.get("verbosity"),
        "response_format": _format(as_map(text.get("format"))),
        "stream": is_streamed,
        "stream_options": {"include_usage": True} if is_streamed else None,
    }
    if tools := as_list(body.get("tools")):
        choice = body.get("tool_choice")
        fields["tools"] = [_tool(as_map(tool)) for tool in tools]
        fields["tool_choice"] = _tool(choice) if isinstance(choice, dict) else choice
    else:
        fields.pop("parallel_tool_calls", None)
    return _picked(fields, *fields)


def _messages(body: Map) -> list[Value]:
    given = body.get("input")
    items: Value = [{"role": "user", "content": given}] if isinstance(given, str) else given
    if not as_list(items) or not all(isinstance(item, dict) for item in as_list(items)):
        raise HornbookError("invalid_input", "`input` must be text, or a list of objects.", 400)
    instructions = as_text(body.get("instructions"))
    messages: list[Map] = [{"role": "system", "content": instructions}] if instructions else []
    for item in map(as_map, as_list(items)):
        _add_item(messages, item)
    return [*messages]


def _add_item(messages: list[Map], item: Map) -> None:
    match as_text(item.get("type")) or ("message" if "role" in item else "item_reference"):
        case "message":
            messages.append(_message(item))
        case "function_call":
            if not messages or messages[-1]["role"] != "assistant":
                messages.append({"role": "assistant", "content": None})
            calls = as_list(messages[-1].setdefault("tool_calls", []))
            function = _picked(item, "name", "arguments")
            calls.append({"id": item.get("call_id"), "type": "function", "function": function})
        case "function_call_output":
            output = _content(item.get("output"))
            messages.append(
                {"role": "tool", "tool_call_id": item.get("call_id"), "content": output}
            )
        case "reasoning":
            pass  # The gateway gives out none, so this is another endpoint's.
        case "item_reference":
            raise _unsupported("input", f"An item cannot be named by its id. {_SEND_IT_ALL}")
        case other:
            raise _unsupported("input", f"This gateway takes no item of the type {quoted(other)}.")


def _message(item: Map) -> Map:
    if (role := _ROLES.get(as_text(item.get("role")))) is None:
        message = f"A message's `role` must be one of {', '.join(_ROLES)}."
        raise HornbookError("invalid_input", message, 400)
    return {"role": role, "content": _content(item.get("content"))}


def _content(content: Value) -> Value:
    """Translate a message's content. Text parts alone become text, which every endpoint takes."""
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        raise HornbookError("invalid_input", "Content must be text, or a list of parts.", 400)
    parts: list[Value] = [_part(as_map(part)) for part in content]
    is_text = all(as_map(part)["type"] == "text" for part in parts)
    return typed_text(parts, "\n\n") if is_text else parts


def _part(part: Map) -> Map:
    match kind := as_text(part.get("type")):
        case "input_text" | "output_text" | "text" | "refusal":
            return {"type": "text", "text": as_text(part.get("text") or part.get("refusal"))}
        case "input_image" if url := part.get("image_url"):
            return {"type": "image_url", "image_url": {"url": url, **_picked(part, "detail")}}
        case "input_file" if part.get("file_data") or part.get("file_id"):
            return {"type": "file", "file": _picked(part, "file_data", "file_id", "filename")}
    raise _unsupported("input", f"This gateway cannot send on this part of type {quoted(kind)}.")


def _tool(tool: Map) -> Map:
    """Translate a tool, or a `tool_choice` that names one."""
    if (kind := as_text(tool.get("type"))) != "function":
        raise _unsupported("tools", f"This gateway takes only function tools, not {quoted(kind)}.")
    function = _picked(tool, "name", "description", "parameters", "strict")
    return {"type": "function", "function": function}


def _format(wanted: Map) -> Value:
    if wanted.get("type") == "json_schema":
        schema = _picked(wanted, "name", "description", "schema", "strict")
        return {"type": "json_schema", "json_schema": schema}
    return {"type": "json_object"} if wanted.get("type") == "json_object" else None


def _picked(fields: Map, *names: str) -> Map:
    return {name: fields[name] for name in names if fields.get(name) is not None}


def _unsupported(name: str, message: str) -> HornbookError:
    return HornbookError(f"unsupported_{name}", message, 400)
