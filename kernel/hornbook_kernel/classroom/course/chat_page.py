"""How a chat looks, and the limits that it keeps (COURSE-9 to COURSE-13)."""

import re
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.addresses import UrlError, read_url
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.schema_check import quoted
from hornbook_kernel.values import Fields, Map, Value, as_list, as_map, as_text, is_number, trim
from hornbook_kernel.values.bounds import filled, line, one_of, text

_COLOR: Final = re.compile(r"#[0-9A-Fa-f]{6}")
_USUAL_COLOR: Final = "#3b5bdb"
_MOST_SITES: Final = 20
_MOST_STARTERS: Final = 4
_MOST_DAILY_COST: Final = 1000
_ACTIVITY_DAILY_LIMIT: Final = 5000


@dataclass(frozen=True, slots=True)
class Limits:
    """A chat's limits on messages. A daily limit of 0 means that there is none."""

    per_minute: int
    visitor_per_day: int
    per_day: int
    message_chars: int
    daily_cost: float
    """What a day's turns may cost, in the currency of the prices."""


@dataclass(frozen=True, slots=True)
class ChatPage:
    paused: bool
    profile: Map
    settings: Map

    @property
    def limits(self) -> Limits:
        own = as_map(self.settings["limits"])
        names = ("visitor_per_minute", "visitor_per_day", "message_chars")
        per_minute, per_day, chars, in_all = (
            value if isinstance(value, int) else 0
            for value in (*map(own.get, names), self.settings["daily_limit"])
        )
        cost = own.get("daily_cost")
        return Limits(per_minute, per_day, in_all, chars, cost if is_number(cost) else 0)

    def allows(self, origin: str) -> bool:
        sites = as_list(self.settings["allowed_sites"])
        return not sites or origin in sites


def read_chat_page(agent: Value) -> ChatPage | None:
    """Read the chat page of an agent, if it has one. Raises `invalid_chat_page`."""
    entry = as_map(agent)
    if not isinstance(page := entry.get("chat_page"), dict):
        return None
    settings = _settings(as_map(page.get("settings")))
    return ChatPage(page.get("status") == "paused", _profile(entry), settings)


def activity_chat(agent: Map, activity: Map, appearance: Map, daily_messages: int) -> ChatPage:
    opening = as_map(activity.get("opening"))
    own: Map = {
        "greeting": text(opening.get("says"), 800),
        "starters": _starters(opening.get("starters")),
        "color": _color(appearance.get("color")),
    }
    settings = _settings({"voice": activity.get("voice"), "daily_limit": _ACTIVITY_DAILY_LIMIT})
    settings["limits"] = as_map(settings["limits"]) | {"visitor_per_day": daily_messages}
    return ChatPage(False, _profile(agent) | filled(own), settings)


def _profile(agent: Map) -> Map:
    given = as_map(agent.get("profile"))
    opened, avatar = as_map(given.get("open")), trim(as_text(given.get("avatar_url")))
    profile: Map = {
        "title": line(given.get("title"), 80) or line(agent.get("name"), 80),
        "tagline": line(given.get("tagline"), 120),
        "greeting": text(given.get("greeting"), 600),
        "starters": _starters(given.get("starters")),
        "color": _color(given.get("color")) or _USUAL_COLOR,
        "theme": one_of(given.get("theme"), ("light", "dark")) or "auto",
        "avatar_url": avatar if avatar.startswith("https://") else None,
        "open": {
            "place": one_of(opened.get("place"), ("system", "variables")) or "message",
            "reaches": one_of(opened.get("reaches"), ("every",)) or "reply",
        },
    }
    if isinstance(given.get("notice"), str):
        profile["notice"] = text(given["notice"], 400)
    return profile | filled({"placeholder": line(given.get("placeholder"), 80)})


def _starters(given: Value) -> list[Value]:
    starters: list[Value] = [said for each in as_list(given) if (said := line(each, 120))]
    return starters[:_MOST_STARTERS]


def _color(given: Value) -> str | None:
    return as_text(given).lower() if _COLOR.fullmatch(as_text(given)) else None


def _settings(given: Map) -> Map:
    page, limits = Fields(given, "", _invalid), Fields(as_map(given.get("limits")), "", _invalid)
    launcher = as_map(given.get("launcher"))
    voice = as_map(given.get("voice"))
    return {
        "allowed_sites": _sites(given.get("allowed_sites")),
        "daily_limit": page.whole("daily_limit", 300, 10, 5000),
        "limits": {
            "visitor_per_minute": limits.whole("visitor_per_minute", 8, 1, 30),
            "visitor_per_day": limits.whole("visitor_per_day", 0, 0, 1000),
            "message_chars": limits.whole("message_chars", 4000, 200, 4000),
            **_daily_cost(limits),
        },
        "show_progress": given.get("show_progress") is not False,
        "stream_replies": given.get("stream_replies") is not False,
        "links_in_place": given.get("links_in_place") is True,
        "learners": {"signals": as_map(given.get("learners")).get("signals") is not False},
        "launcher": {
            "position": one_of(launcher.get("position"), ("left",)) or "right",
            "teaser": launcher.get("teaser") is True,
            **filled({"label": line(launcher.get("label"), 40)}),
        },
        "voice": {
            "autoplay": one_of(voice.get("autoplay"), ("always", "off")) or "spoken",
            **({"input": False} if voice.get("input") is False else {}),
        },
    }


def _daily_cost(limits: Fields) -> Map:
    cost = limits.value("daily_cost")
    if cost is not None and not (is_number(cost) and 0 <= cost <= _MOST_DAILY_COST):
        raise limits.fault("daily_cost", f"must be a number from 0 to {_MOST_DAILY_COST}")
    return {"daily_cost": cost} if cost else {}


def _sites(given: Value) -> list[Value]:
    if given is not None and (not isinstance(given, list) or len(given) > _MOST_SITES):
        raise _invalid(f"`allowed_sites` must be a list of at most {_MOST_SITES} sites.")
    return list(dict.fromkeys(_origin(trim(as_text(site))) for site in as_list(given)))


def _origin(site: str) -> str:
    try:
        url = read_url(site if "://" in site else f"https://{site}")
    except UrlError as error:
        raise _invalid(f"allowed site {quoted(site)} {error}.") from None
    if url.scheme != "https" and url.host != "localhost":
        raise _invalid(f"allowed site {quoted(site)} must use https, or be on localhost.")
    return url.origin


def _invalid(complaint: str) -> HornbookError:
    return HornbookError("invalid_chat_page", f"The chat page's {complaint}", 400)
