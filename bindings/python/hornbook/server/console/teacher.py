"""`/teacher`: what happened in one activity or chat, and its records."""

import asyncio
import json
from dataclasses import dataclass, replace
from typing import Final

from starlette.responses import Response

from hornbook._api.misconceptions import known_misconceptions
from hornbook._io.agents import ServedAgent
from hornbook._pages.teacher import page_values
from hornbook._pages.times import local_times
from hornbook._store import evidence
from hornbook._store.concerns import count_open
from hornbook.server.console import suggestions
from hornbook.server.console.grid import Grid, read_grid
from hornbook.server.console.names import Roster
from hornbook.server.console.screens import Screen
from hornbook.server.console.visits import ConsoleVisit, download
from hornbook.server.learner.site import ServedCourse
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.values import Map, as_text

_NOBODY: Final = Roster([], [], {})


@dataclass(frozen=True)
class _ClassView:
    """The arguments of `teacher_view`."""

    title: str
    teaching: Map | None
    records: list[Map]
    runs: list[Map]
    known_misconceptions: list[Map]
    suggestions: list[Map]


async def _show(visit: ConsoleVisit) -> Response:
    query = visit.request.query_params
    if not query.keys() & {"chat", "activity"}:
        return await _chooser(visit)
    place = _agent(visit).slug if "chat" in query else visit.activity.place
    records, runs = await visit.console.store.read(evidence.read_records_and_runs, place)
    known = await asyncio.to_thread(known_misconceptions, records)
    if "chat" in query:
        offered = await asyncio.to_thread(suggestions.suggest_for_chat, records, runs)
        shown = _ClassView(_agent(visit).name, None, records, runs, known, offered)
        return await asyncio.to_thread(_page, visit, shown, _NOBODY, None, None)
    title, teaching = visit.activity.activity.title, visit.activity.teaching
    offered = await suggestions.suggest_for_activity(visit, records, runs, known)
    shown = _ClassView(title, teaching, records, runs, known, offered)
    roster = await visit.roster()
    grid = await read_grid(visit, roster) if visit.console.mode.has_console else None
    return await asyncio.to_thread(_page, visit, shown, roster, visit.course, grid)


async def _chooser(visit: ConsoleVisit) -> Response:
    is_one = "course" in visit.request.query_params
    courses = [visit.course] if is_one else list(visit.site.courses.values())
    used = await visit.console.store.read(evidence.activities)
    agents = [
        agent
        for slug, agent in visit.snapshot.agents.items()
        if not is_one and (slug in used or slug in visit.site.chat_pages)
    ]
    concerns = await visit.console.store.read(count_open)
    return visit.page("chooser", courses=courses, agents=agents, concerns=concerns)


def _page(
    visit: ConsoleVisit,
    shown: _ClassView,
    roster: Roster,
    course: ServedCourse | None,
    grid: Grid | None,
) -> Response:
    zone = course.course.time_zone if course else "UTC"

    def worded(text: str) -> str:
        return roster.named(local_times(text, zone))

    def with_names(item: Map, *keys: str) -> Map:
        return item | {key: worded(as_text(item[key])) for key in keys if item.get(key)}

    offered = {each["id"]: each for each in shown.suggestions}
    records = [with_names(record, "user", "learner_group") for record in shown.records]
    runs = [with_names(run, "label") for run in reversed(shown.runs)]
    values = page_values(vars(replace(shown, records=records, runs=runs)))
    if own := values["teaching"].get("sections"):
        values["teaching"]["sections"] = {
            roster.names[id]: own[id] for id in own if id in roster.names
        }
        # A package's settings for a section that the course lacks apply to nobody.
        if not values["teaching"]["sections"]:
            del values["teaching"]["sections"]
    values["suggestions"] = [
        replace(
            card,
            change=worded(card.change),
            why=worded(card.why),
            evidence=list(map(worded, card.evidence)),
            help=card.help and replace(card.help, section=worded(card.help.section or "") or None),
        )
        for card in values["suggestions"]
    ]
    if course and grid:
        people = f"{visit.address_of(course.source)}/people"
        values["addresses"] = {roster.names[e.id]: f"{people}/{e.id}" for e in roster.learners}
    values |= {"grid": grid, "roster": roster}
    return visit.page("teacher", **values, course=course, offered=offered, is_served=True)


async def _records(visit: ConsoleVisit) -> Response:
    query = visit.request.query_params
    if "chat" in query:
        about = {"chat": (place := _agent(visit).slug)}
    elif "course" in query:
        about = {"course": visit.course.course.code}
        place = f"{about['course']}/"
        if "activity" in query:
            about["activity"] = query["activity"]
            place = visit.activity.place
    else:
        raise bad_request("Name a course with `?course=`, or a chat page with `?chat=`.")
    records, runs = await visit.console.store.read(evidence.read_records_and_runs, place)
    body = {"object": "course.records", **about, "records": records, "runs": runs}
    content = await asyncio.to_thread(lambda: json.dumps(body).encode())
    return download(f"{'-'.join(about.values())}-records.json", content, "application/json")


def _agent(visit: ConsoleVisit) -> ServedAgent:
    if agent := visit.snapshot.agents.get(visit.request.query_params["chat"]):
        return agent
    raise HornbookError("chat_page_not_found", "There is no such chat page.", 404)


PAGE: Final = Screen("/teacher", _show, {"accept": suggestions.accept})
RECORDS: Final = Screen("/teacher/records.json", _records)
