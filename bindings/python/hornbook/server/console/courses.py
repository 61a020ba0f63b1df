"""A package's first page, and its course's settings."""

from functools import cache
from typing import Final
from zoneinfo import available_timezones

from starlette.responses import Response

from hornbook._io.clock import now
from hornbook._store.concerns import count_open
from hornbook.server.console.assistants import own_assistant
from hornbook.server.console.safety import read_lines, shown_lines
from hornbook.server.console.screens import PACKAGE, ActionResult, Screen, see_other
from hornbook.server.console.visits import ConsoleVisit
from hornbook.server.learner.site import identity_method_of
from hornbook.server.packages.drafts import Draft
from hornbook_kernel.errors import bad_request
from hornbook_kernel.values import Map, as_map

_WAYS: Final[dict[str, dict[str, str]]] = {
    "browser": {"identify": "browser"},
    "code": {"identify": "code"},
    "ask": {"identify": "ask", "identify_match": "any"},
    "roster": {"identify": "ask", "identify_match": "roster"},
}


async def _overview(visit: ConsoleVisit) -> Response:
    if not (course := visit.course_of(visit.package)):
        return see_other(f"{visit.address_of(visit.package)}/chats")
    roster = await visit.roster()
    return visit.page(
        "course",
        way=identity_method_of(course.course, visit.console.settings, roster.has_list),
        listed=roster.has_list,
        sections=roster.sections,
        concerns=await visit.console.store.read(count_open),
        now=now(),
        assistant=own_assistant(visit.package),
    )


async def _settings(visit: ConsoleVisit) -> Response:
    way = identity_method_of(visit.course.course, visit.console.settings)
    lines = shown_lines(as_map(visit.package.document["course"]))
    return visit.page(
        "settings", way=way, lines=lines, zones=[(z, z.replace("_", " ")) for z in _zones(visit)]
    )


async def _save(visit: ConsoleVisit) -> ActionResult:
    form = visit.form
    if not (title := form.text("title", "The title", 200)):
        raise bad_request("Give the course a title.")
    is_limited = bool(form.text("daily"))
    chosen: Map = {
        **_WAYS[form.choice("way", "How learners get in", _WAYS)],
        "title": title,
        "description": form.text("description", "The description", 4000) or None,
        "identify_ask": form.choice(
            "ask", "What learners type", ("name", "student_id", "email", "participant_id")
        ),
        "shared_devices": form.is_on("shared_devices"),
        "sections_from": form.choice(
            "sections_from", "Sections", ("none", "roster", "choose", "link")
        ),
        "data_level": form.choice("level", "What is kept", ("minimal", "process", "detailed")),
        "time_zone": form.choice("time_zone", "The time zone", _zones(visit)),
        "learner_daily_messages": form.number("daily", "Messages a day", 1, 100_000)
        if is_limited
        else None,
    }

    def edit(draft: Draft) -> None:
        course = as_map(draft.document["course"])
        course.update(chosen)
        for name, line in read_lines(form, course).items():
            if line:
                course[name] = line
            else:
                course.pop(name, None)

    return ActionResult(await visit.change(edit, "Changed the course's settings."))


def _zones(visit: ConsoleVisit) -> list[str]:
    return list(dict.fromkeys(["UTC", visit.course.course.time_zone, *_known_zones()]))


@cache
def _known_zones() -> list[str]:
    return sorted(zone for zone in available_timezones() if "/" in zone and "Etc/" not in zone)


SCREENS: Final = (
    Screen(PACKAGE, _overview),
    Screen(f"{PACKAGE}/settings", _settings, {"save": _save}),
)
