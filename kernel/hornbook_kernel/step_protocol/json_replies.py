"""Asking a model for JSON, reading what it wrote, and the one repair it is allowed."""

from dataclasses import replace

from hornbook_kernel.chat.completion import Completion
from hornbook_kernel.chat.json_reply import read_json
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.step_protocol.host_calls import HostCaller
from hornbook_kernel.step_protocol.prompts import message
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Value, cut


def in_json_mode(request: ChatRequest) -> ChatRequest:
    params = request.params | {"response_format": {"type": "json_object"}}
    return replace(request, params=params, purpose="data")


def ask_for_json(caller: HostCaller, request: ChatRequest) -> Task[tuple[Value, Completion]]:
    """The JSON that the model gave, and the last completion. Wrong fields are not repaired."""
    request = in_json_mode(request)
    completion = yield from caller.chat(request)
    if (value := read_json(completion.content)) is not None:
        return value, completion
    repair = [
        message("assistant", cut(completion.content, 2000)),
        message("user", caller.wording("steps.json_repair")),
    ]
    completion = yield from caller.chat(replace(request, messages=[*request.messages, *repair]))
    if (value := read_json(completion.content)) is not None:
        return value, completion
    raise HornbookError(
        "llm_json_parse_failed",
        f'Step "{caller.step_id}" asked the model {request.model} for JSON twice and got none.',
    )
