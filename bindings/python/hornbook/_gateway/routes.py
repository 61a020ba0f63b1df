"""The routes beside chat completions. None of them keeps a record."""

import asyncio
from typing import Final
from urllib.parse import quote

from starlette.responses import Response

from hornbook._api.documents import teaching_instructions
from hornbook._api.misconceptions import find_misconceptions
from hornbook._gateway.backends import Backends
from hornbook._gateway.visits import GatewayVisit
from hornbook._http.responses import json_response
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.gateway.calls import anonymise
from hornbook_kernel.gateway.checks import read_check_request
from hornbook_kernel.values import Map, as_text

_CHECK_RESULT: Final = (
    *("outcome", "passed", "reply", "revised", "stop_reason"),
    *("rounds", "reviewer", "usage", "model_calls"),
)


async def health(backends: Backends, visit: GatewayVisit) -> None:
    checks, records = (
        backends.settings.policy.reviewer is not None,
        backends.record_writer is not None,
    )
    await visit.answer(json_response({"status": "ok", "checks": checks, "records": records}))


async def models(backends: Backends, visit: GatewayVisit) -> None:
    path = visit.request.scope["path"].removeprefix("/v1").rstrip("/")
    await _relay(backends, visit, quote(path, safe="/:"), None)


async def embeddings(backends: Backends, visit: GatewayVisit) -> None:
    await _relay(backends, visit, "/embeddings", anonymise(visit.body))


async def check(backends: Backends, visit: GatewayVisit) -> None:
    activity = visit.activity(required=False)
    asked = read_check_request(visit.body, activity, visit.section, backends.settings.policy)
    try:
        result = await backends.check(asked, visit)
    except HornbookError as error:
        if error.status < 500:
            raise HornbookError("invalid_check", error.message, 400) from None
        raise
    await visit.answer(json_response({name: result[name] for name in _CHECK_RESULT}))


async def instructions(backends: Backends, visit: GatewayVisit) -> None:
    own, given = visit.activity(required=False).teaching, visit.body.get("teaching")
    settings = own if given is None else given
    if not isinstance(settings, dict):
        message = "Send `teaching` as an object, or name an activity that has settings."
        raise HornbookError("invalid_teaching", message, 400)
    section = as_text(visit.body.get("section")) or visit.section
    await visit.answer(json_response(teaching_instructions(settings, section)))


async def misconceptions(backends: Backends, visit: GatewayVisit) -> None:
    found = await asyncio.to_thread(find_misconceptions, as_text(visit.body.get("text")))
    await visit.answer(json_response(found))


async def responses(backends: Backends, visit: GatewayVisit) -> None:
    message = "Replies from /v1/responses would go unchecked. Use /v1/chat/completions."
    raise HornbookError("unsupported_endpoint", message, 404)


async def _relay(backends: Backends, visit: GatewayVisit, path: str, body: Map | None) -> None:
    async with backends.ask(path, body, visit) as answer:
        content = await answer.read()
    if not answer.is_success:
        content = backends.upstream.masked(content)
    await visit.answer(Response(content, answer.status, answer.headers))
