"""The chat service: `POST <base>/chat/completions`."""

from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any, Final, TypeAlias

from hornbook.services.openai.adaptation import chat_body, known_changes, lessons, next_change
from hornbook.services.openai.chunks import Chunks
from hornbook.services.openai.endpoint import Endpoint, Refusal, json_body, post
from hornbook.services.openai.errors import EndpointCall
from hornbook.services.openai.thinking import note_thinking, thinks_unmarked
from hornbook_kernel.chat.answer import written_text
from hornbook_kernel.chat.failures import error_in, first_choice, is_blocked
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.values import Value, as_map

CompletionOrChunks: TypeAlias = dict[str, Any] | AsyncIterator[Any]
"""A completion object, or its chunk objects."""

_MOST_MODELS: Final = 256


class OpenAIChat:
    """A chat service that calls any OpenAI-compatible endpoint.

    `base_url` and `api_key` default to `OPENAI_BASE_URL` and `OPENAI_API_KEY`. An empty `api_key`
    sends no key. A busy endpoint is asked again up to `retries` times. Threads and event loops may
    share one instance, and it needs no closing. Connections stay open between calls, and all
    instances share them.
    """

    def __init__(
        self, base_url: str | None = None, api_key: str | None = None, *, retries: int = 2
    ) -> None:
        self._endpoint = Endpoint(base_url, api_key, retries)
        self._client = ChatClient()

    async def __call__(self, request: ChatRequest) -> CompletionOrChunks:
        """Call the model, and return the completion, or its chunks if the reply is streamed.

        Read a stream to its end, or `aclose` it. If a content filter refuses the request, that
        refusal is returned as the answer. Other failures raise `provider_error` or
        `provider_timeout`.
        """
        call = self._endpoint.begin("/chat/completions", request.model, request.timeout_ms)
        if request.stream and thinks_unmarked(call):
            request = replace(request, stream=False)
        return await self._client.complete(call, request)


class ChatClient:
    """Asks one endpoint for completions, and remembers which changes each model needed."""

    def __init__(self) -> None:
        self._lessons: dict[str, frozenset[str]] = {}

    async def complete(self, call: EndpointCall, request: ChatRequest) -> CompletionOrChunks:
        learnt = self._lessons.get(request.model, frozenset())
        changes = known_changes(request, learnt)
        while True:
            body = chat_body(request, changes)
            outcome = await post(call, json_body(body))
            if not isinstance(outcome, Refusal):
                break
            if is_blocked(outcome.body):
                return _blocked(outcome.body)
            change = next_change(body, changes, outcome.status, outcome.body)
            if change is None:
                raise outcome.error
            changes |= {change}
        # A gateway's callers can name any number of models.
        if (new := lessons(request, changes)) and len(self._lessons) < _MOST_MODELS:
            self._lessons[request.model] = learnt | new
        if request.stream and outcome.is_event_stream:
            return Chunks(outcome)
        return _completion(call, outcome.status, await outcome.value())


def _completion(call: EndpointCall, status: int, body: Value) -> dict[str, Any]:
    if first_choice(body) and not error_in(body):
        note_thinking(call, written_text(as_map(first_choice(body).get("message")).get("content")))
        return as_map(body)
    body = call.address.masked(body)
    if is_blocked(body):
        return _blocked(body)
    if first_choice(body):
        return as_map(body)
    raise call.refused(status, body)


def _blocked(body: Value) -> dict[str, Any]:
    """Some endpoints wrap their error body in a list."""
    return body if isinstance(body, dict) else {"error": error_in(body)}
