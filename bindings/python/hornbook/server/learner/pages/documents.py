"""A learner's pages, each with the policy that says what it may load and who may frame it.

A page is a shell. It holds no panel, question or learner: its script asks for those.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Final

from starlette.responses import Response

from hornbook._pages.pages import load_templates
from hornbook.server.learner.pages.assets import ASSETS
from hornbook.server.learner.pages.colours import THEMES, accents
from hornbook.server.learner.pages.languages import Language, language_of
from hornbook.server.learner.pages.markup import block_html, replace_surrogates
from hornbook_kernel.values import Map, as_list, as_map, as_text, as_whole

# Only this much of an origin can go in a policy: a `;` or a space would start a new rule.
_ORIGIN: Final = re.compile(r"https?://[A-Za-z0-9._-]+(?::[0-9]+)?")
_POLICY: Final = {
    "default-src": "'none'",
    "script-src": "'self'",
    "style-src": "'self'",
    "style-src-attr": "'unsafe-inline'",
    "connect-src": "'self'",
    # A reply's text holds no picture. These are for an avatar and for what a step attached.
    "img-src": "'self' data: https:",
    "media-src": "'self' https:",
    "frame-ancestors": "'self'",
    "base-uri": "'none'",
    "form-action": "'none'",
}
_HEADERS: Final = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
_TEMPLATES: Final = load_templates(__package__)
_TEMPLATES.filters["markdown"] = block_html


@dataclass(frozen=True)
class PageRoot:
    root: str = ""
    """The path that the app is mounted at, with no closing slash."""
    language: Language = field(default_factory=lambda: language_of("en"))


def chat_page(
    site: PageRoot,
    slug: str,
    profile: Map,
    settings: Map,
    *,
    mode: str | None = None,
    host_site: str | None = None,
    asks_who: bool = True,
) -> Response:
    allowed = [as_text(site) for site in as_list(settings.get("allowed_sites"))]
    is_host = host_site and _ORIGIN.fullmatch(host_site) and (not allowed or host_site in allowed)
    script: Map = {
        "address": f"{site.root}/chat/{slug}",
        "mode": mode if mode in ("widget", "inline") else None,
        "host": host_site if is_host else None,
        "asksWho": asks_who,
        "linksInPlace": bool(settings.get("links_in_place")),
        "chat": _chat_settings(profile, settings, keeps_signals=True),
    }
    policy = {"frame-ancestors": _sources("'self'", allowed) if allowed else "*"}
    look = _look(profile.get("color"), profile.get("theme"))
    return _page(site, "chat", as_text(profile["title"]), look, script, policy, profile=profile)


def course_page(site: PageRoot, code: str, course: Map) -> Response:
    script: Map = {
        "address": f"{site.root}/course/{code}",
        "isShared": bool(course.get("shared_devices")),
    }
    return _page(
        site, "course", as_text(course["title"]), _look_of(course), script, {}, course=course
    )


def activity_page(site: PageRoot, code: str, course: Map, activity: Map) -> Response:
    home = f"{site.root}/course/{code}"
    workspace = as_map(activity.get("workspace"))
    profile = None if workspace.get("ai") == "off" else as_map(activity.get("profile")) or None
    is_minimal = course.get("level", "minimal") == "minimal"
    settings = as_map(activity.get("settings"))
    script: Map = {
        "address": f"{home}/{activity['key']}",
        "home": home,
        "key": activity["key"],
        "isMinimal": is_minimal,
        "isShared": bool(course.get("shared_devices")),
        "ai": workspace.get("ai", "right"),
        "layout": workspace.get("layout") or {},
        "chat": profile and _chat_settings(profile, settings, keeps_signals=not is_minimal),
    }
    own = "'self'" if workspace.get("has_packaged_page") else ""
    framed = _sources(own, map(as_text, as_list(workspace.get("embed_origins")))).strip()
    # PDF.js asks for a font by its address when a PDF names one that it does not hold.
    policy = {"frame-src": framed or "'none'", "font-src": "'self'"}
    title = as_text(workspace.get("title") or activity["title"])
    values = {"course": course, "profile": profile, "summary": activity.get("summary")}
    return _page(site, "activity", title, _look_of(course), script, policy, **values)


def source_page(site: PageRoot, title: str, parts: list[str], whole: str) -> Response:
    """`parts` are a file's text in order, and every second one is a cited passage."""
    return _page(site, "source", title, _look(None), None, {}, parts=parts, whole=whole)


def notice_page(
    site: PageRoot, title: str, text: str, *, status: int = 200, home: str | None = None
) -> Response:
    response = _page(site, "notice", title, _look(None), None, {}, text=text, home=home)
    response.status_code = status
    return response


def _chat_settings(profile: Map, settings: Map, keeps_signals: bool) -> Map:
    return {
        "title": profile["title"],
        "starters": profile.get("starters") or [],
        "longest": as_whole(as_map(settings.get("limits")).get("message_chars", 4000)),
        "showsProgress": settings.get("show_progress", True),
        "autoplay": as_map(settings.get("voice")).get("autoplay", "spoken"),
        "listens": bool(settings.get("listens")),
        "sendsSignals": keeps_signals and as_map(settings.get("learners")).get("signals", True),
    }


def _look(colour: object, theme: object = None, audience: object = None) -> Mapping[str, object]:
    return {
        "accents": accents(colour),
        "theme": theme if theme in ("light", "dark") else "auto",
        "is_for_children": audience == "children",
    }


def _look_of(course: Map) -> Mapping[str, object]:
    appearance = as_map(course.get("appearance"))
    colour = appearance.get("color") or THEMES.get(str(appearance.get("theme")))
    return _look(colour, audience=course.get("audience"))


def _sources(first: str, origins: Iterable[str]) -> str:
    return " ".join([first, *filter(_ORIGIN.fullmatch, origins)])


def _page(
    site: PageRoot,
    name: str,
    title: str,
    look: Mapping[str, object],
    script: Map | None,
    policy: Mapping[str, str],
    **values: object,
) -> Response:
    html = _TEMPLATES.get_template(f"{name}.html").render(
        values,
        t=site.language.t,
        language=site.language,
        name=name,
        title=title,
        look=look,
        script=script,
        assets=site.root + ASSETS,
    )
    rules = "; ".join(f"{rule} {sources}" for rule, sources in {**_POLICY, **policy}.items())
    headers = _HEADERS | {"Content-Security-Policy": rules}
    return Response(replace_surrogates(html), 200, headers, "text/html")
