"""One call to a model, with a second try when thinking used up the token limit (CHAT-40)."""

from collections.abc import Callable
from dataclasses import replace
from typing import Final

from hornbook_kernel.chat.completion import Completion
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import is_whole, trim

TOKEN_LIMITS: Final = ("max_completion_tokens", "max_tokens")
"""The two names of a request's token limit. The first wins."""

_ROOM_TO_THINK: Final = 4096


def complete(
    request: ChatRequest, send: Callable[[ChatRequest], Task[Completion]]
) -> Task[Completion]:
    """Send the request, and send it again if thinking used up the token limit.

    The usage in the result covers both tries.
    """
    first = yield from send(request)
    if not _is_spent(first):
        return first
    names = [name for name in TOKEN_LIMITS if is_whole(request.params.get(name))]
    limit = int(request.params[names[0]]) if names else first.usage.completion
    larger = max(2 * limit, _ROOM_TO_THINK)
    params = request.params | dict.fromkeys(names or ["max_tokens"], larger)
    second = yield from send(replace(request, params=params))
    if _is_spent(second):
        raise HornbookError(
            "empty_model_reply",
            f"The model `{request.model}` used its whole limit of {larger} tokens without "
            "writing a reply. Raise `max_tokens`, or choose a model that thinks less.",
            502,
        )
    return replace(second, usage=first.usage + second.usage)


def _is_spent(completion: Completion) -> bool:
    return completion.finish_reason == "length" and not (
        trim(completion.content) or completion.tool_calls
    )
