"""Running a check, with its reviews and rewrites sent to the gateway's endpoints."""

import asyncio
import math
from collections.abc import Mapping

from hornbook._api.checks import check_reply_async
from hornbook._gateway.upstream import Upstream
from hornbook._http.log import log_line
from hornbook.services.openai.chat import CompletionOrChunks
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.values import Map, export


class Checker:
    def __init__(self, upstream: Upstream, reviewer: Upstream | None) -> None:
        self._upstream = upstream
        self._reviewer = reviewer

    async def check(self, asked: Map, headers: Mapping[str, str], deadline: float) -> Map:
        """The result (VET-34). `headers` are the caller's, and go only upstream."""

        async def chat(request: ChatRequest) -> CompletionOrChunks:
            # With no model named, the reviewer writes the rewrites too.
            is_reviewers = request.purpose == "review" or not asked.get("model")
            try:
                if self._reviewer and is_reviewers:
                    return await self._reviewer.chat(request, {}, deadline)
                return await self._upstream.chat(request, headers, deadline)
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
