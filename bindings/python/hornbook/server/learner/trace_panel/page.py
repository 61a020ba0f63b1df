"""The page that sets the panel beside a learner's page, and its scripts and styles."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Final
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from hornbook._http.static import Assets
from hornbook._io.packaged import tree
from hornbook._pages.pages import render
from hornbook_kernel.teaching import normalise
from hornbook_kernel.teaching.resolving import resolve
from hornbook_kernel.values import Value
from hornbook_kernel.wording import Wording

ASSETS: Final = "/panel-assets"

_HEADERS: Final = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "frame-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


@dataclass(frozen=True)
class Extras:
    """What a try-out adds to the page. It puts this in `request.state.panel`."""

    model: str
    is_scripted: bool
    links: Mapping[str, str]
    """Addresses, by their labels."""
    changes_at: str | None = None
    """Where the help level and goal of this page's activity are posted."""
    starters: tuple[str, ...] = ()
    """Things to say, for which the scripted model has a line."""
    question: str = ""
    tries: tuple[str, ...] = ()
    """Answers to `question`, which are offered only while it is open."""
    fragment: str = ""
    """The place at which the page opens."""
    is_tour: bool = False
    """Whether the page says the first starter by itself, with captions."""


def panel_page(request: Request, teaching: Value) -> Response:
    wording, root = Wording(), request.scope.get("root_path", "")
    told = resolve(teaching, None, wording)
    query = request.url.remove_query_params(["panel", "tour"]).query
    page = render(
        "panel.html",
        __package__,
        root=root,
        assets=root + ASSETS,
        framed=quote(root + request.scope["path"].removeprefix(root)) + (query and f"?{query}"),
        teaching=normalise(teaching) or {},
        told=told.text if told else "",
        wording=wording,
        extras=getattr(request.state, "panel", None),
    )
    return Response(page, 200, _HEADERS, "text/html")


def panel_routes() -> list[BaseRoute]:
    own = files("hornbook")
    content = dict(tree(files(__package__) / "static", ""))
    content |= dict(tree(own / "_pages/static"))
    content["page.css"] = (own / "_pages/templates/page.css").read_bytes()
    return [Route(ASSETS + "/{name}", Assets(content), methods=["GET"])]
