"""Giving a model back the reasoning that went with its tool calls (GATE-34).

Some models refuse to go on without it. A held reply never shows it, so a caller cannot send it.
The host keeps what `hidden_parts` gives, and `restored` looks it up.
"""

import re
from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import Final

from hornbook_kernel.chat.parts import typed_text
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, json_text

REASONING_FIELDS: Final = ("reasoning_content", "reasoning", "reasoning_details")

_UNIQUE_ID: Final = re.compile("[A-Za-z0-9-]{16}")


def hidden_parts(messages: list[Value], reply: Map, caller: str) -> dict[str, Map]:
    """Give the reasoning to keep from a model's reply, under the key that finds it again.

    `messages` are the conversation that the reply answers.
    """
    calls = [*map(as_map, as_list(reply.get("tool_calls")))]
    fields: Map = {name: reply[name] for name in REASONING_FIELDS if reply.get(name)}
    extras: list[Value] = [call.get("extra_content") for call in calls]
    if not calls or not (fields or any(extras)):
        return {}
    *_, key = _keys([*messages, reply], caller)
    return {key: {"fields": fields, "extras": extras}}


def restored(messages: list[Value], caller: str, recall: Callable[[str], Value]) -> list[Value]:
    """Put kept reasoning back on the messages. Nothing that the caller sent is replaced."""
    if not any(as_map(message).get("tool_calls") for message in messages):
        return messages
    return [
        _with(as_map(message), kept) if key and (kept := as_map(recall(key))) else message
        for message, key in zip(messages, _keys(messages, caller), strict=True)
    ]


def _with(message: Map, kept: Map) -> Map:
    extras = dict(enumerate(as_list(kept["extras"])))
    calls: list[Value] = [
        {"extra_content": extras[place]} | as_map(call) if extras.get(place) else call
        for place, call in enumerate(as_list(message["tool_calls"]))
    ]
    missing = {name: text for name, text in as_map(kept["fields"]).items() if not message.get(name)}
    return message | missing | {"tool_calls": calls}


def _keys(messages: list[Value], caller: str) -> Iterator[str]:
    """A key for each message that has tool calls, and an empty one for each of the rest.

    Some endpoints number their calls from 0. Such an id is known by its conversation too, so
    that one learner's model is never given what it thought about another.
    """
    conversation = sha256()
    for message in map(as_map, messages):
        if calls := as_list(message.get("tool_calls")):
            call_id = as_text(as_map(calls[0]).get("id"))
            before = "" if _UNIQUE_ID.search(call_id) else conversation.hexdigest()
            yield sha256(json_text([caller, call_id, before]).encode()).hexdigest()
        else:
            yield ""
        if message.get("role") != "assistant":
            conversation.update(json_text(typed_text(message.get("content"))).encode())
