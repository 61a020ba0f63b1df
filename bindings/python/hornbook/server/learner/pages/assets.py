"""The pages' scripts and styles, served as they are written."""

from collections.abc import Iterator
from importlib.resources import files
from typing import Final

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from hornbook._http.static import Assets
from hornbook._io.packaged import NamedFile, tree
from hornbook.server.learner.pages.pdfjs import PdfJs

ASSETS: Final = "/v1/agents/chat-assets"

_WHEN_DARK: Final = b"@media screen and (prefers-color-scheme: dark)"
_THEMES: Final = {"auto": _WHEN_DARK, "light": b"@media not all", "dark": b"@media screen"}


def asset_routes() -> list[BaseRoute]:
    content = dict(_assets())
    embed = Assets({"embed.js": content["embed.js"]}, "max-age=300")

    async def no_icon(_: Request) -> Response:
        return Response(status_code=204)

    return [
        *(
            Route(f"{folder}/embed.js", embed, methods=["GET"])
            for folder in ("", "/v1/agents", ASSETS)
        ),
        Route(ASSETS + "/pdfjs/{name:path}", PdfJs(), methods=["GET"]),
        Route(ASSETS + "/{name:path}", Assets(content), methods=["GET"]),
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
