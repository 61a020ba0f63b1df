"""`/console/model`: the endpoint that agents call, and a test of it."""

import asyncio
import time
from typing import Final, NamedTuple

from starlette.responses import Response

from hornbook._api.runs import run_agent_async
from hornbook.server.console.screens import ActionResult, Screen
from hornbook.server.console.visits import ConsoleVisit
from hornbook.server.packages.endpoints import ROLES, reword_for_form
from hornbook.server.packages.snapshot import LibrarySnapshot
from hornbook_kernel.errors import HornbookError, bad_request

_TEST_SECONDS: Final = 60
_LONGEST_SHOWN: Final = 300
_TEST: Final = {
    "entry": "message",
    "nodes": [
        {"id": "message", "type": "input", "next": "ask"},
        {"id": "ask", "type": "llm", "config": {"model": "default"}, "next": "reply"},
        {"id": "reply", "type": "output", "config": {"text": "{{ask.content}}"}},
    ],
}


class _ModelCheck(NamedTuple):
    model: str
    passed: bool
    words: str
    seconds: float


async def _show(visit: ConsoleVisit) -> Response:
    return visit.page("model", trials=[])


async def _save(visit: ConsoleVisit) -> ActionResult:
    form, before = visit.form, visit.snapshot.endpoint
    models = {role: form.text(role, "A model's name", 200) for role in ROLES}
    if before.source != "operator" and not (
        models["reply"] or "reply" in visit.console.settings.models
    ):
        raise bad_request("Name the model that writes replies, as your provider spells it.")
    key = "" if form.is_on("no_key") else form.text("key", "The key", 8000) or None
    await visit.console.library.set_endpoint(form.text("address", "The address"), key, models)
    if key is None and before.api_key and not visit.console.library.snapshot.endpoint.api_key:
        return ActionResult("Saved. The address changed, so the old key was dropped.")
    return ActionResult("Saved. Test it below before a class uses it.")


async def _clear(visit: ConsoleVisit) -> ActionResult:
    await visit.console.library.clear_endpoint()
    return ActionResult("The saved address, key and models are removed.")


async def _test(visit: ConsoleVisit) -> Response:
    snapshot = visit.snapshot
    named = (snapshot.models.get(role) for role in ("reply", "reviewer"))
    models = dict.fromkeys(name for name in named if isinstance(name, str))
    if not (snapshot.has_model and models):
        raise bad_request("Save an endpoint and the name of a model first.")
    return visit.page("model", trials=await asyncio.gather(*(_try(snapshot, m) for m in models)))


async def _try(snapshot: LibrarySnapshot, model: str) -> _ModelCheck:
    began, passed = time.monotonic(), True
    try:
        result = await run_agent_async(
            _TEST,
            "Say hello in five words or fewer.",
            model=model,
            services=snapshot.shared,
            timeout_seconds=_TEST_SECONDS,
        )
        words = result.text[:_LONGEST_SHOWN]
    except HornbookError as error:
        is_saved = snapshot.endpoint.source == "saved"
        passed, words = False, reword_for_form(error.message) if is_saved else error.message
    return _ModelCheck(model, passed, words, time.monotonic() - began)


SCREENS: Final = (Screen("/console/model", _show, {"save": _save, "clear": _clear, "test": _test}),)
