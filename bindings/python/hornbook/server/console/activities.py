"""One activity: How the AI helps, and when it is open."""

import asyncio
from typing import Final

from sqlalchemy import Connection
from starlette.responses import Response

from hornbook._api.misconceptions import find_misconceptions
from hornbook._api.misconceptions.graphs import find_by_ids
from hornbook._pages.times import typed_time
from hornbook._store import sections
from hornbook.server.console.forms import Form
from hornbook.server.console.screens import PACKAGE, ActionResult, Screen
from hornbook.server.console.visits import ConsoleVisit
from hornbook.server.packages.admission import activities_by_key
from hornbook.server.packages.drafts import Draft
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.teaching import normalise
from hornbook_kernel.teaching.curriculum import MOST_GUIDANCE, MOST_MISCONCEPTIONS
from hornbook_kernel.teaching.settings import HELP_LEVELS
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text
from hornbook_kernel.wording import Wording

_LEVELS: Final = ("", *HELP_LEVELS)
_RELEASES: Final = ("open", "hidden", "scheduled")


async def _show(visit: ConsoleVisit) -> Response:
    teaching = normalise(visit.activity.teaching) or {}
    goal = as_text(teaching.get("goal")) or visit.activity.activity.title
    return visit.page(
        "activity",
        activity=visit.activity,
        teaching=teaching,
        found=await asyncio.to_thread(_suggest_misconceptions, goal),
        sections=(await visit.roster()).sections,
        wording=Wording(),
    )


def _suggest_misconceptions(goal: str) -> Map | None:
    """Misconceptions to offer. A goal in another language has no word to search for."""
    try:
        return find_misconceptions(goal)
    except HornbookError:
        return None


async def _save_teaching(visit: ConsoleVisit) -> ActionResult:
    """What the form does not show, such as a standard, stays as it is written."""
    form, activity = visit.form, visit.activity.activity
    shown = normalise(visit.activity.teaching) or {}
    chosen: Map = {
        "goal": form.text("goal", "The goal", 1000),
        "role": form.text("role", "The AI's role", 600),
        "help": form.choice("help", "The help level", _LEVELS),
        "ladder": _ladder(form, as_map(visit.activity.teaching)),
        "watch_for": form.text("watch_for", "What you watch for", 500),
        "misconceptions": await _misconceptions(form, shown),
        "guidance": (advice := _ticked_items(form, shown, "guidance")),
    }
    if text := form.text("advice", "The new advice", 600):
        advice.append({"text": text})
    if len(advice) > MOST_GUIDANCE:
        raise bad_request(f"The AI takes {MOST_GUIDANCE} pieces of advice. Remove one first.")
    by_section = dict(as_map(shown.get("sections")))
    for section in (await visit.roster()).sections:
        if f"help-{section.id}" in form.fields:
            own: Map = {
                "help": form.choice(f"help-{section.id}", "A section's help level", _LEVELS),
                "note": form.text(f"note-{section.id}", f"The note on {section.name}", 500),
            }
            by_section[section.id] = _filled(as_map(by_section.get(section.id)) | own)
    chosen["sections"] = _filled(by_section)

    def edit(draft: Draft) -> None:
        entry = activities_by_key(draft.document)[activity.key]
        kept = {k: v for k, v in as_map(entry.get("teaching")).items() if k not in chosen}
        if normalise(teaching := kept | _filled(chosen)) != normalise(entry.get("teaching")):
            entry["teaching"] = teaching

    return ActionResult(await visit.change(edit, f"{activity.title}: changed how the AI helps."))


def _ladder(form: Form, written: Map) -> Value:
    """A ladder that stays on keeps the counts that its package gave it."""
    given = written.get("ladder")
    if "ladder" not in form.fields:
        return given or given == {}
    return form.is_on("ladder") and (given or True)


async def _misconceptions(form: Form, shown: Map) -> list[Value]:
    kept = _ticked_items(form, shown, "misconceptions")
    ticked = [
        name.removeprefix("add-")
        for name in form.fields
        if name.startswith("add-") and form.is_on(name)
    ]
    added = await asyncio.to_thread(find_by_ids, ticked, None)
    listed = {as_text(as_map(each)["id"]): each for each in (*kept, *added)}
    if len(listed) > MOST_MISCONCEPTIONS:
        raise bad_request(f"The AI listens for up to {MOST_MISCONCEPTIONS} misconceptions.")
    return list(listed.values())


def _ticked_items(form: Form, shown: Map, key: str) -> list[Value]:
    listed = enumerate(as_list(shown.get(key)))
    return [each for place, each in listed if form.raw(f"keep-{key}-{place}") != "off"]


def _filled(settings: Map) -> Map:
    return {key: value for key, value in settings.items() if value}


async def _save_opening(visit: ConsoleVisit) -> ActionResult:
    activity, course = visit.activity.activity, visit.course.course
    opening = _opening(visit.form, "", course.time_zone)
    assert opening is not None
    by_section = {
        section.id: _opening(visit.form, f"-{section.id}", course.time_zone)
        for section in (await visit.roster()).sections
        if f"release-{section.id}" in visit.form.fields
    }

    def edit(draft: Draft) -> None:
        entry = activities_by_key(draft.document)[activity.key]
        written = {"release": "open", "opens_at": None, "closes_at": None} | entry
        entry |= {key: value for key, value in opening.items() if written[key] != value}

    def set_for_sections(db: Connection) -> None:
        for section, own in by_section.items():
            sections.set_opening(db, course.code, section, activity.key, own)

    await visit.change(edit, f"{activity.title}: changed when it is open.")
    await visit.console.store.run(set_for_sections)
    return ActionResult("Saved when the activity is open.")


def _opening(form: Form, suffix: str, zone: str) -> Map | None:
    """As a package writes it: one that opens later is hidden, with a time."""
    release = form.choice(f"release{suffix}", "Opening", ("", *_RELEASES) if suffix else _RELEASES)
    opens = typed_time(form.text(f"opens{suffix}"), "The opening time", zone)
    closes = typed_time(form.text(f"closes{suffix}"), "The closing time", zone)
    if release == "scheduled" and not opens:
        raise bad_request("Give the time at which it opens.")
    if opens and release != "scheduled":
        raise bad_request("Choose “Opens at a set time”, or clear the opening time.")
    if closes and not release:
        raise bad_request("For a section to close at a time of its own, choose how it opens too.")
    if not release:
        return None
    if opens and closes and closes <= opens:
        raise bad_request("It would close before it opens.")
    written = "open" if release == "open" else "hidden"
    return {"release": written, "opens_at": opens, "closes_at": closes}


_ACTIONS: Final = {"teaching": _save_teaching, "opening": _save_opening}
SCREENS: Final = (Screen(f"{PACKAGE}/activities/{{activity}}", _show, _ACTIONS),)
