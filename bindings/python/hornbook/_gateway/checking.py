"""Running a check, with its reviews and rewrites sent to the gateway's endpoints."""

import asyncio
import math
from collections.abc import Mapping
from typing import Any, Final

from hornbook._api.checks import check_reply_async
from hornbook._gateway.upstream import Upstream, json_in
from hornbook._http.log import log_line
from hornbook.services.openai.adaptation import LASTING, chat_body, next_change
from hornbook.services.openai.retries import PASSING_STATUSES, is_out_of_credit, wait_before_retry
from hornbook_kernel.chat.failures import error_in, is_blocked, provider_error, reason_of
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.values import Map, as_map, export

_RETRIES: Final = 2
_LONGEST_WAIT: Final = 10
_MOST_MODELS: Final = 256


class Checker:
    def __init__(self, upstream: Upstream, reviewer: Upstream | None) -> None:
        self._upstream = upstream
        self._reviewer = reviewer
        self._changes: dict[tuple[Upstream, str], frozenset[str]] = {}

    async def check(self, asked: Map, headers: Mapping[str, str], deadline: float) -> Map:
        """The result (VET-34). `headers` are the caller's, and go only upstream."""

        async def chat(request: ChatRequest) -> dict[str, Any]:
            # With no model named, the reviewer writes the rewrites too.
            is_reviewers = request.purpose == "review" or not asked.get("model")
            try:
                if self._reviewer and is_reviewers:
                    return await self._chat(self._reviewer, request, {}, deadline)
                return await self._chat(self._upstream, request, headers, deadline)
            except HornbookError as error:
                # The caller sees only a fallback, so the operator has nothing else to go on.
                log_line(code="check_failed", reason=error.code, status=error.status)
                raise

        options = export(asked)
        options["reviewer_model"] = options.pop("reviewer")
        seconds = max(1, math.ceil(deadline - asyncio.get_running_loop().time()))
        result = await check_reply_async(
            options.pop("reply", ""), services={"chat": chat}, timeout_seconds=seconds, **options
        )
        return result.to_json()

    async def _chat(
        self, upstream: Upstream, request: ChatRequest, headers: Mapping[str, str], deadline: float
    ) -> dict[str, Any]:
        """A refused request is adapted or sent again, as `OpenAIChat` would."""
        model, retries = (upstream, request.model), 0
        changes = self._changes.get(model, frozenset())
        while True:
            body = chat_body(request, changes)
            async with upstream.open("/chat/completions", body, headers, deadline) as answer:
                content = await answer.read()
            if answer.is_success and not error_in(said := json_in(content)):
                if changes & LASTING and len(self._changes) < _MOST_MODELS:
                    self._changes[model] = changes & LASTING
                return as_map(said)
            said = json_in(upstream.masked(content))
            if is_blocked(said):
                return {"error": error_in(said)}
            wait = wait_before_retry(answer.headers, said, retries)
            passing = answer.status in PASSING_STATUSES and not is_out_of_credit(
                answer.status, said
            )
            if change := next_change(body, changes, answer.status, said):
                changes |= {change}
            elif passing and retries < _RETRIES and wait <= _LONGEST_WAIT:
                retries += 1
                await asyncio.sleep(wait)
            else:
                reason = reason_of(error_in(said) or said or "no reason given")
                message = f"`{request.model}` answered HTTP {answer.status}: {reason}"
                raise provider_error(message, 502 if answer.is_success else answer.status)
