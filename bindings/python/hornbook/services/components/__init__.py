"""The component service: which components may run, and how each is reached (spec/components.md)."""

import asyncio
import os
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Final

from hornbook.services.components.http import post
from hornbook.services.components.mcp import call_tool
from hornbook_kernel.addresses import public_url
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import MIB
from hornbook_kernel.requests import ComponentRequest
from hornbook_kernel.schema_check import quoted
from hornbook_kernel.service_errors import SERVICES
from hornbook_kernel.values import Value, export

_MOST_BYTES: Final = MIB


class Components:
    """A component service that calls components over HTTP, or starts them as MCP servers.

    A component may start a program or be at a private address only if it is in `allow`. Name it by
    its id, or by its pin, `<id>@sha256:<hash>`. A pin allows exactly one manifest, and no other
    that claims the same id. Programs start in `folder`, which is by default the current one.
    """

    def __init__(
        self, *, allow: Iterable[str] = (), folder: str | os.PathLike[str] | None = None
    ) -> None:
        self._allow = frozenset([allow] if isinstance(allow, str) else allow)
        self._folder = None if folder is None else Path(folder).absolute()

    async def __call__(self, request: ComponentRequest, /) -> Any:
        allowed = not self._allow.isdisjoint((request.manifest["id"], request.pin))
        if not allowed and (need := _describe_restricted_action(request)):
            raise self._refusal(request, need)
        service = SERVICES[request.kind]
        try:
            async with asyncio.timeout(request.timeout_ms / 1000):
                return export(await self._answer(request, allowed))
        except TimeoutError:
            raise service.timed_out(request.timeout_ms) from None
        except HornbookError as error:
            raise service.failed(f"{request.manifest['id']}: {error.message}") from None

    async def _answer(self, request: ComponentRequest, allowed: bool) -> Value:
        if request.url is not None:
            return await post(request.url, request.payload, _MOST_BYTES, public_only=not allowed)
        tool = request.manifest["runs"]["entry"]
        return await call_tool(_command(request), self._folder, tool, request.payload, _MOST_BYTES)

    def _refusal(self, request: ComponentRequest, need: str) -> HornbookError:
        name = request.manifest["id"]
        is_pinned = any(entry.startswith(f"{name}@") for entry in self._allow)
        state = "is not the manifest that was pinned" if is_pinned else "has not been allowed"
        # The pin comes early, since a step that goes on keeps only the start of the message.
        return HornbookError(
            "component_refused",
            f"The component {name} {state}. If you trust it, pass --allow-component {request.pin} "
            f"(in Python, to `Components(allow=...)`). It would {need}.",
        )


def _describe_restricted_action(request: ComponentRequest) -> str | None:
    """What the call would do that a document may not do by itself."""
    if request.url is None:
        return f"start the program: {shlex.join(_command(request))}"
    try:
        public_url(request.url)
    except HornbookError:
        return f"call {quoted(request.url)}, which is not a public https address on port 443"
    return None


def _command(request: ComponentRequest) -> list[str]:
    server = request.manifest["runs"]["server"]
    return [server["command"], *server.get("args", [])]
