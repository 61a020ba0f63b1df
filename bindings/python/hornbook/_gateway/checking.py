"""Running a check or a screen, with its model calls sent to the gateway's endpoints."""

import asyncio
import math
from collections.abc import Mapping
from typing import Any

from hornbook._api.checks import check_reply_async
from hornbook._api.concerns import screen_async
from hornbook._gateway.upstream import Upstream
from hornbook._http.log import log_line
from hornbook.services.openai.chat import CompletionOrChunks
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.values import Map, Value, adopt, export


class Checker:
    def __init__(self, upstream: Upstream, reviewer: Upstream | None) -> None:
        self._upstream = upstream
        self._reviewer = reviewer

    async def check(self, asked: Map, headers: Mapping[str, str], deadline: float) -> Map:
        """The result (VET-34). `headers` are the caller's, and go only upstream."""
        options = export(asked) | self._host_options(headers, deadline, bool(asked.get("model")))
        options["reviewer_model"] = options.pop("reviewer")
        result = await check_reply_async(options.pop("reply", ""), **options)
        return result.to_json()

    async def screen(
        self, message: str, fields: Map, headers: Mapping[str, str], deadline: float
    ) -> Value:
        """The message's `concern`, as the screen that `fields` name reads it."""
        result = await screen_async(
            message, **export(fields), **self._host_options(headers, deadline)
        )
        return adopt(result["concern"])

    def _host_options(
        self, headers: Mapping[str, str], deadline: float, names_writer: bool = False
    ) -> dict[str, Any]:
        async def chat(request: ChatRequest) -> CompletionOrChunks:
            # With no model named, the reviewer writes the rewrites too.
            is_reviewers = request.purpose != "write" or not names_writer
            try:
                if self._reviewer and is_reviewers:
                    return await self._reviewer.chat(request, {}, deadline)
                return await self._upstream.chat(request, headers, deadline)
            except HornbookError as error:
                # The caller sees only a fallback, so the operator has nothing else to go on.
                log_line(code="check_failed", reason=error.code, status=error.status)
                raise

        seconds = max(1, math.ceil(deadline - asyncio.get_running_loop().time()))
        return {"services": {"chat": chat}, "timeout_seconds": seconds}
