"""`/console/model`: the endpoint that agents call, and a test of it."""

import asyncio
import time
from typing import Final, NamedTuple

from starlette.responses import Response

from hornbook._api.runs import run_agent_async
from hornbook.server.console.screens import Done, Screen
from hornbook.server.console.visits import Visit
from hornbook.server.packages.endpoints import ROLES, as_fields
from hornbook.server.packages.shelf import Shelf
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


class _Trial(NamedTuple):
    model: str
    passed: bool
    words: str
    seconds: float


async def _show(visit: Visit) -> Response:
    return visit.page("model", trials=[])


async def _save(visit: Visit) -> Done:
    form, before = visit.form, visit.shelf.endpoint
    models = {role: form.text(role, "A model's name", 200) for role in ROLES}
    if before.source != "operator" and not (
        models["reply"] or "reply" in visit.desk.settings.models
    ):
        raise bad_request("Name the model that writes replies, as your provider spells it.")
    key = "" if form.is_on("no_key") else form.text("key", "The key", 8000) or None
    await visit.desk.library.set_endpoint(form.text("address", "The address"), key, models)
    if key is None and before.api_key and not visit.desk.library.shelf.endpoint.api_key:
        return Done("Saved. The address changed, so the old key was dropped.")
    return Done("Saved. Test it below before a class uses it.")


async def _clear(visit: Visit) -> Done:
    await visit.desk.library.clear_endpoint()
    return Done("The saved address, key and models are removed.")


async def _test(visit: Visit) -> Response:
    shelf = visit.shelf
    named = (shelf.models.get(role) for role in ("reply", "reviewer"))
    models = dict.fromkeys(name for name in named if isinstance(name, str))
    if not (shelf.has_model and models):
        raise bad_request("Save an endpoint and the name of a model first.")
    return visit.page("model", trials=await asyncio.gather(*(_try(shelf, m) for m in models)))


async def _try(shelf: Shelf, model: str) -> _Trial:
    began, passed = time.monotonic(), True
    try:
        result = await run_agent_async(
            _TEST,
            "Say hello in five words or fewer.",
            model=model,
            services=shelf.shared,
            timeout_seconds=_TEST_SECONDS,
        )
        words = result.text[:_LONGEST_SHOWN]
    except HornbookError as error:
        is_saved = shelf.endpoint.source == "saved"
        passed, words = False, as_fields(error.message) if is_saved else error.message
    return _Trial(model, passed, words, time.monotonic() - began)


SCREENS: Final = (Screen("/console/model", _show, {"save": _save, "clear": _clear, "test": _test}),)
