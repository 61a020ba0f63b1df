"""The body of a chat request, and the changes that get it past an endpoint that refused it.

A change is named after the field that it alters. Each is tried at most once in a call.
"""

import re
from collections.abc import Set
from itertools import groupby
from typing import Final

from hornbook_kernel.chat.call import TOKEN_LIMITS
from hornbook_kernel.chat.failures import error_in, reason_of
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, is_nullish, json_text

LASTING: Final = frozenset({*TOKEN_LIMITS, "temperature", "top_p", "stream_options", "messages"})
"""The changes that say something about a model. The others may be down to one request."""

_SAMPLING: Final = ("temperature", "top_p")
_OPTIONAL: Final = (*_SAMPLING, "reasoning_effort", "stream_options")
_SYSTEM_ROLES: Final = ("system", "developer")

# gpt-35-turbo is Azure's name for GPT-3.5.
_NEWER_OPENAI: Final = re.compile(r"(^|/)(gpt-(?!35)([5-9]|[0-9]{2})|o[1-9](-|$))", re.I)
_UNSUPPORTED: Final = re.compile(
    "unsupported|not supported|does not support|unrecognized|unknown|not allowed|not permitted"
    "|only the default|extra field|extra input|use '?max_",
    re.I,
)
_ABOUT_ROLES: Final = re.compile(r"\broles?\b|\balternat|\bsystem message", re.I)


def chat_body(request: ChatRequest, changes: Set[str]) -> Map:
    body: Map = {name: value for name, value in request.params.items() if not is_nullish(value)}
    dropped = {*_OPTIONAL, "response_format"}.intersection(changes)
    usual_limit, other_limit = "max_tokens", "max_completion_tokens"
    if _NEWER_OPENAI.search(request.model):
        usual_limit, other_limit = other_limit, usual_limit
        dropped.update(_SAMPLING)
    if limits := [body.pop(name) for name in TOKEN_LIMITS if name in body]:
        body[other_limit if usual_limit in changes else usual_limit] = limits[0]
    body["model"] = request.model
    body["messages"] = _joined(request.messages) if "messages" in changes else request.messages
    body["stream"] = request.stream and "stream" not in changes
    if body["stream"]:
        body["stream_options"] = {"include_usage": True}
    return {name: value for name, value in body.items() if name not in dropped}


def next_change(sent: Map, changes: Set[str], status: int, refusal: Value) -> str | None:
    """The change that a refusal calls for, if any is left to try."""
    if status not in (400, 422, 500):
        return None
    if status != 500 and (field := _refused_field(sent, changes, json_text(refusal))):
        return field
    messages = as_list(sent["messages"])
    about_roles = _ABOUT_ROLES.search(reason_of(error_in(refusal) or refusal))
    if about_roles and "messages" not in changes and _joined(messages) != messages:
        return "messages"
    return "stream" if status == 400 and sent["stream"] else None


def _refused_field(sent: Map, changes: Set[str], said: str) -> str | None:
    suspects = ["response_format"]
    if _UNSUPPORTED.search(said):
        limits = TOKEN_LIMITS if changes.isdisjoint(TOKEN_LIMITS) else ()
        suspects = [*limits, *_OPTIONAL, *suspects]
    named = (name for name in suspects if name in sent and re.search(rf"\b{name}\b", said, re.I))
    return next(named, None)


def _joined(messages: list[Value]) -> list[Value]:
    """All instructions in one leading message, and neighbours of one role as one message."""
    system: list[Map] = []
    turns: list[Map] = []
    for message in map(as_map, messages):
        if message.get("role") in _SYSTEM_ROLES:
            system.append(message | {"role": "system"})
        else:
            turns.append(message)
    joined: list[Value] = []
    for role, group in groupby(system + turns, _joinable_role):
        run = list(group)
        if role and len(run) > 1:
            joined.append({"role": role, "content": _content([m.get("content") for m in run])})
        else:
            joined += run
    return joined


def _joinable_role(message: Map) -> Value:
    """Tool calls and their results are matched by id, so each stays a message of its own."""
    role = message.get("role")
    return None if role == "tool" or message.get("tool_calls") else role


def _content(contents: list[Value]) -> Value:
    if not any(isinstance(content, list) for content in contents):
        return "\n\n".join(as_text(content) for content in contents if content)
    parts: list[Value] = []
    for content in filter(None, contents):
        parts += content if isinstance(content, list) else [{"type": "text", "text": content}]
    return parts
