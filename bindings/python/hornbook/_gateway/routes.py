"""The routes beside chat completions. They record nothing but a concern."""

import asyncio
from typing import Final
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response

from hornbook._api.instructions import teaching_instructions
from hornbook._api.misconceptions import find_misconceptions
from hornbook._api.preparing import prepare_turn_async
from hornbook._gateway.backends import Backends
from hornbook._gateway.upstream import json_in, returned_headers
from hornbook._gateway.visits import GatewayVisit
from hornbook._http.health import health_response, report_health
from hornbook._http.responses import json_response
from hornbook._store import concerns
from hornbook.services.openai.chat import CompletionOrChunks
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.gateway.calls import anonymise
from hornbook_kernel.gateway.checks import host_fields, read_check_request
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.trace_records import ACT_FIELDS
from hornbook_kernel.values import Map, as_list, as_map, as_text, export

NO_ROUTE: Final = "There is no such route. The base URL ends in /v1."

_CHECK_RESULT: Final = (
    *("outcome", "passed", "reply", "revised", "stop_reason"),
    *("rounds", "reviewer", "usage", "model_calls", "concern"),
)
_BRIEF_FIELDS: Final = ("message", "history", "question", "answer_key", "tries", "reached")
_BRIEF_RESULT: Final = (
    *("instructions", "moment", "by", "tries", "flag"),
    *("act", "reached", "diagnosis", "concern", "caring_line"),
)


async def health(backends: Backends, request: Request) -> Response:
    checks, records = (
        backends.settings.policy.reviewer is not None,
        backends.record_writer is not None,
    )
    found: Map = {"status": "ok"}
    if backends.record_writer and backends.notifier:
        found = await report_health(backends.record_writer.backlog, backends.notifier)
    return health_response(request, found | {"checks": checks, "records": records})


async def models(backends: Backends, visit: GatewayVisit) -> Response:
    """Few endpoints have a route for one model, or take a `/` in it, so the list is read too."""
    if not (model := visit.request.path_params.get("model")):
        return await _relay(backends, visit, "/models", None)
    # A `..` would lead to another of upstream's routes, with the gateway's key.
    if "/" not in model and model not in (".", ".."):
        own = await _relay(backends, visit, f"/models/{quote(model, safe=':')}", None)
        if own.status_code not in (400, 404, 405):
            return own
    listing = await _relay(backends, visit, "/models", None)
    if listing.status_code != 200:
        return listing
    for entry in as_list(as_map(json_in(bytes(listing.body))).get("data")):
        if as_map(entry).get("id") == model:
            return json_response(export(entry))
    raise HornbookError("not_found", "Upstream lists no such model.", 404)


async def embeddings(backends: Backends, visit: GatewayVisit) -> Response:
    return await _relay(backends, visit, "/embeddings", anonymise(visit.body))


async def check(backends: Backends, visit: GatewayVisit) -> Response:
    activity = visit.activity(required=False)
    asked = read_check_request(visit.body, activity, visit.section, backends.settings.policy)
    try:
        result = await backends.check(asked, visit)
    except HornbookError as error:
        if error.status < 500:
            raise HornbookError("invalid_check", error.message, 400) from None
        raise
    _keep_concern(backends, visit, result)
    acted = {name: result[name] for name in ACT_FIELDS if name in result}
    return json_response({name: result[name] for name in _CHECK_RESULT} | acted)


async def instructions(backends: Backends, visit: GatewayVisit) -> Response:
    own, given = visit.activity(required=False).teaching, visit.body.get("teaching")
    settings = own if given is None else given
    if not isinstance(settings, dict):
        message = "Send `teaching` as an object, or name an activity that has settings."
        raise HornbookError("invalid_teaching", message, 400)
    section = as_text(visit.body.get("section")) or visit.section
    answer = teaching_instructions(settings, section)
    if visit.body.get("message") is None:
        return json_response(answer)
    return json_response(answer | await _brief(backends, visit, settings, section))


async def _brief(
    backends: Backends, visit: GatewayVisit, settings: Map, section: str | None
) -> Map:
    """With a learner's message, the instructions are that turn's brief."""

    async def chat(request: ChatRequest) -> CompletionOrChunks:
        return await backends.pick(request, visit)

    activity, policy = visit.activity(required=False), backends.settings.policy
    own: Map = {name: activity.check.get(name) for name in ("question", "answer_key")}
    given: Map = {name: visit.body[name] for name in _BRIEF_FIELDS if name in visit.body}
    turn = await prepare_turn_async(
        **export(own | given | host_fields(activity, policy)),
        teaching=settings,
        section=section,
        picker_model=policy.picker_model,
        whole=policy.whole_settings,
        services={"chat": chat},
    )
    told: Map = turn.to_json()
    _keep_concern(backends, visit, told)
    return {name: told.get(name) for name in _BRIEF_RESULT}


def _keep_concern(backends: Backends, visit: GatewayVisit, result: Map) -> None:
    message, concern = as_text(visit.body.get("message")), as_map(result.get("concern"))
    backends.keep(concerns.new_id(), visit, message, concern)


async def misconceptions(backends: Backends, visit: GatewayVisit) -> Response:
    found = await asyncio.to_thread(find_misconceptions, as_text(visit.body.get("text")))
    return json_response(found)


async def stored_responses(_: Request) -> Response:
    message = "This gateway stores no responses. It serves only POST /v1/responses."
    raise HornbookError("unsupported_endpoint", message, 404)


async def _relay(backends: Backends, visit: GatewayVisit, path: str, body: Map | None) -> Response:
    answer = await backends.ask(path, body, visit)
    content = await answer.read()
    if not answer.is_success:
        content = backends.upstream.masked(content)
    return Response(content, answer.status, returned_headers(answer))
