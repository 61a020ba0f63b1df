"""A package's chat pages: an agent on a page of its own, or in a corner of another site."""

import re
from typing import Final

from starlette.responses import Response

from hornbook._io.agents import ServedAgent, agent_entry
from hornbook.server.console.screens import PACKAGE, ActionResult, Screen
from hornbook.server.console.visits import ConsoleVisit
from hornbook.server.packages.drafts import Draft
from hornbook_kernel.classroom.course import read_chat_page
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.values import Map, as_map

_NEW_PAGE: Final[Map] = {"status": "paused", "settings": {"limits": {"visitor_per_day": 50}}}


async def _list(visit: ConsoleVisit) -> Response:
    return visit.page("chats")


async def _show(visit: ConsoleVisit) -> Response:
    agent = find_agent(visit)
    page = read_chat_page({"name": agent.name, **agent.entry} | {"chat_page": _page(agent.entry)})
    return visit.page("chat", agent=agent, page=page)


async def _save(visit: ConsoleVisit) -> ActionResult:
    form, agent = visit.form, find_agent(visit)
    if not re.fullmatch("#[0-9A-Fa-f]{6}", colour := form.text("color")):
        raise bad_request("The colour must be written like #3b5bdb.")
    profile: Map = {
        "title": form.text("title", "The title", 80),
        "tagline": form.text("tagline", "The line under the title", 120),
        "greeting": form.text("greeting", "The greeting", 600),
        "starters": [*form.lines("starters", "Suggested messages", 4, 120)],
        "color": colour,
        "theme": form.choice("theme", "Light or dark", ("auto", "light", "dark")),
    }
    notice = form.text("notice", "The notice", 400)
    limits: Map = {
        "visitor_per_minute": form.number("per_minute", "Messages a minute", 1, 30),
        "visitor_per_day": form.number("per_day", "Messages a day for one visitor", 0, 1000),
    }
    settings: Map = {
        "daily_limit": form.number("daily_limit", "Messages a day in all", 10, 5000),
        "allowed_sites": [*form.lines("sites", "Sites", 20, 300)],
    }
    status = "active" if form.is_on("is_active") else "paused"

    def edit(draft: Draft) -> None:
        entry = agent_entry(draft.document, agent.ref)
        written = as_map(_page(entry).get("settings"))
        written = written | settings | {"limits": as_map(written.get("limits")) | limits}
        entry["chat_page"] = _page(entry) | {"status": status, "settings": written}
        entry["profile"] = own = as_map(entry.get("profile")) | profile
        # An empty notice would remove the usual one, which only an author's own may do.
        if notice:
            own["notice"] = notice
        elif own.get("notice"):
            del own["notice"]

    return ActionResult(await visit.change(edit, f"{agent.name}: changed the chat page."))


def _page(entry: Map) -> Map:
    return as_map(entry.get("chat_page")) or _NEW_PAGE


def find_agent(visit: ConsoleVisit) -> ServedAgent:
    for agent in visit.package.agents:
        if agent.slug == visit.request.path_params["agent"]:
            return agent
    raise HornbookError("agent_not_found", "This package has no such agent.", 404)


SCREENS: Final = (
    Screen(f"{PACKAGE}/chats", _list),
    Screen(f"{PACKAGE}/chats/{{agent}}", _show, {"save": _save}),
)
