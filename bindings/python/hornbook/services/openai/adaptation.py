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
from hornbook_kernel.values import (
    Map,
    Value,
    as_list,
    as_map,
    as_text,
    is_nullish,
    is_number,
    json_text,
)

REASONING: Final = "reasoning_content"

_LASTING: Final = frozenset({*TOKEN_LIMITS, "stream_options", "messages", REASONING})
_NO_LIMIT: Final = "no_token_limit"
_SAMPLING: Final = {"temperature": 2, "top_p": 1}
"""Each with the highest value that the protocol allows."""
_ESSENTIAL: Final = ("model", "messages", "stream", "tools")
_SYSTEM_ROLES: Final = ("system", "developer")
# Where an endpoint quotes the request, which names every field whatever the fault.
_ECHOES: Final = ("input", "request", "body", "failed_generation")

# gpt-35-turbo is Azure's name for GPT-3.5.
_NEWER_OPENAI: Final = re.compile(r"(^|/)(gpt-(?!35)([5-9]|[0-9]{2})|o[1-9](-|$))", re.I)
_ANY_LIMIT: Final = "max_(?:completion|output|new)?_tokens"
_ABOUT_ROLES: Final = re.compile(r"\broles?\b|\balternat|\bsystem message", re.I)


def chat_body(request: ChatRequest, changes: Set[str]) -> Map:
    body: Map = {name: value for name, value in request.params.items() if not is_nullish(value)}
    if limits := [body.pop(name) for name in TOKEN_LIMITS if name in body]:
        body["max_tokens"] = limits[0]
    body |= {"model": request.model, "messages": request.messages, "stream": request.stream}
    if request.stream:
        body["stream_options"] = {"include_usage": True}
    if usual := limit_changes(request.model):
        body = changed(body, {*usual, *_SAMPLING})
    return changed(body, changes)


def limit_changes(model: str) -> frozenset[str]:
    """What a model's name calls for in a body whose limit is `max_tokens`."""
    return frozenset({"max_tokens"} if _NEWER_OPENAI.search(model) else ())


def changed(body: Map, changes: Set[str]) -> Map:
    """The body with these changes made."""
    sent = {name: value for name, value in body.items() if name not in changes}
    for name, other in (TOKEN_LIMITS, TOKEN_LIMITS[::-1]):
        if _NO_LIMIT in changes:
            sent.pop(name, None)
        elif name in changes and name in body:
            sent[other] = body[name]
    messages = as_list(body["messages"])
    if "messages" in changes:
        messages = _joined(messages)
    if REASONING in changes:
        messages = _with_blank_reasoning(messages)
    sent["messages"] = messages
    if "stream" in changes:
        sent.pop("stream_options", None)
        sent["stream"] = False
    return sent


def next_change(sent: Map, changes: Set[str], status: int, refusal: Value) -> str | None:
    """The change that a refusal calls for, if any is left to try."""
    if status not in (400, 422, 500):
        return None
    if status != 500 and (field := _refused_field(sent, changes, json_text(_own_words(refusal)))):
        return field
    messages = as_list(sent["messages"])
    about_roles = _ABOUT_ROLES.search(reason_of(error_in(refusal) or refusal))
    if about_roles and "messages" not in changes and _joined(messages) != messages:
        return "messages"
    return "stream" if status == 400 and sent.get("stream") else None


def lessons(request: ChatRequest, changes: Set[str]) -> frozenset[str]:
    """What a call that succeeded says about its model. The rest may be down to one request.

    A setting is remembered with its value, since a model that refuses 0 may take 0.5.
    """
    lasting = _LASTING.difference(TOKEN_LIMITS) if _NO_LIMIT in changes else _LASTING
    settings = {_setting(request, name) for name in changes if name in _SAMPLING}
    return lasting.intersection(changes) | settings


def known_changes(request: ChatRequest, learnt: frozenset[str]) -> frozenset[str]:
    """The changes that the model's `lessons` call for in this request."""
    refused = {name for name in _SAMPLING if learnt and _setting(request, name) in learnt}
    return learnt & _LASTING | refused


def _setting(request: ChatRequest, name: str) -> str:
    return f"{name}={request.params.get(name)}"


def _refused_field(sent: Map, changes: Set[str], said: str) -> str | None:
    """A refusal objects to a field if it names it, whatever else it says."""
    messages = as_list(sent["messages"])
    if _names(REASONING, said) and _with_blank_reasoning(messages) != messages:
        return REASONING
    for name, value in sent.items():
        if name in TOKEN_LIMITS and _names(_ANY_LIMIT, said):
            return name if changes.isdisjoint(TOKEN_LIMITS) else _NO_LIMIT
        # A value that no endpoint takes is the author's slip, which they should be told of.
        is_slip = name in _SAMPLING and not (is_number(value) and 0 <= value <= _SAMPLING[name])
        if name not in _ESSENTIAL and not is_slip and _names(re.escape(name), said):
            return name
    return None


def _names(field: str, said: str) -> bool:
    """`top_p` may be written `topP`, `top-p` or `Top P`."""
    return re.search(rf"\b{field.replace('_', '[-_. ]?')}\b", said, re.I | re.A) is not None


def _own_words(refusal: Value) -> Value:
    if isinstance(refusal, dict):
        return {key: _own_words(item) for key, item in refusal.items() if key not in _ECHOES}
    return [*map(_own_words, refusal)] if isinstance(refusal, list) else refusal


def _with_blank_reasoning(messages: list[Value]) -> list[Value]:
    """Some models refuse an earlier turn of theirs that has no reasoning, and take a blank."""
    return [
        message | {REASONING: message.get(REASONING) or " "}
        if message.get("role") == "assistant"
        else message
        for message in map(as_map, messages)
    ]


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
