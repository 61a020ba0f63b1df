"""The services of a try-out with no model: scripted words, and nothing that leaves the machine."""

import asyncio
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Final, NoReturn

from hornbook._io.contents import objects
from hornbook._scripted import script as scripts
from hornbook.services import Services
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import ChatRequest, Request
from hornbook_kernel.values import Fields, Map, as_list, as_map


@dataclass(frozen=True)
class Script:
    scene: Map = field(default_factory=dict)
    pause_seconds: float = 0
    """Before each answer, so that the tour's captions can be read."""
    keys: dict[str, str] = field(default_factory=dict)


SCRIPT: Final[ContextVar[Script]] = ContextVar("script")
"""Set for each page's request, since a call to a model does not say which package made it."""


async def _chat(request: ChatRequest) -> Map:
    script = SCRIPT.get(Script())
    await asyncio.sleep(script.pause_seconds)
    lines = Fields(script.scene).each("lines")
    return scripts.Script(lines, script.keys).answer(replace(request, stream=False))


async def _refuse(request: Request) -> NoReturn:
    message = f"The demo sends nothing out, so it made no `{request.kind}` request."
    raise HornbookError("demo_offline", message, 503)


SCRIPTED_SERVICES: Final[Services] = {
    "chat": _chat,
    "fetch": None,
    "component": _refuse,
    "speech": _refuse,
    "image": _refuse,
    "transcribe": _refuse,
}


def drop_web_knowledge(document: Map) -> bool:
    """Take out of its knowledge bases what a search would download. Says if there was any."""
    files = objects(document, "files[]")
    on_web = [file.get("ref") for file in files if not (file.get("path") or file.get("text_path"))]
    dropped = False
    for route, key, is_here in (
        ("knowledge_bases[]", "file_refs", lambda ref: ref not in on_web),
        ("knowledge_bases[].websites[]", "snapshot", lambda page: as_map(page).get("path")),
    ):
        for holder in objects(document, route):
            listed = as_list(holder.get(key))
            if len(kept := list(filter(is_here, listed))) < len(listed):
                holder[key], dropped = kept, True
    return dropped
