"""The pages' scripts and styles, served as they are written."""

import hashlib
from collections.abc import Iterator
from importlib.resources import files
from pathlib import PurePosixPath
from typing import Final

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from hornbook._io.packaged import NamedFile, tree

ASSETS: Final = "/v1/agents/chat-assets"

_TYPES: Final = {".css": "text/css", ".js": "text/javascript", ".mjs": "text/javascript"}
_WHEN_DARK: Final = b"@media screen and (prefers-color-scheme: dark)"
_THEMES: Final = {"auto": _WHEN_DARK, "light": b"@media not all", "dark": b"@media screen"}


def asset_routes() -> list[BaseRoute]:
    content = dict(_assets())
    tags = {name: f'"{hashlib.sha256(data).hexdigest()[:24]}"' for name, data in content.items()}

    async def asset(request: Request) -> Response:
        name = request.path_params.get("name", "embed.js")
        if name not in content:
            return Response(status_code=404)
        headers = {
            # Modules import one another, so after an upgrade none may be stale.
            "Cache-Control": "max-age=300" if name == "embed.js" else "no-cache",
            "ETag": tags[name],
            "X-Content-Type-Options": "nosniff",
        }
        if request.headers.get("If-None-Match") == tags[name]:
            return Response(status_code=304, headers=headers)
        return Response(content[name], 200, headers, _TYPES[PurePosixPath(name).suffix])

    async def no_icon(_: Request) -> Response:
        return Response(status_code=204)

    return [
        Route("/embed.js", asset),
        Route("/v1/agents/embed.js", asset),
        Route(ASSETS + "/{name:path}", asset),
        Route("/favicon.ico", no_icon),
    ]


def _assets() -> Iterator[NamedFile]:
    own = sorted(tree(files(__package__) / "static", ""))
    yield from own
    yield "elements.mjs", (files("hornbook") / "_pages/static/elements.mjs").read_bytes()
    yield "page.css", (look := (files("hornbook") / "_pages/templates/page.css").read_bytes())
    # A page takes every style in one sheet. Those at the top come before those in folders.
    sheets = sorted(
        (entry for entry in own if entry[0].endswith(".css")), key=lambda e: "/" in e[0]
    )
    styles = b"\n".join([look, *(data for _, data in sheets)])
    for theme, rule in _THEMES.items():
        yield f"{theme}.css", styles.replace(_WHEN_DARK, rule)
