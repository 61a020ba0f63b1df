"""`/teacher`: what happened in one activity or chat, and its records."""

import asyncio
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Final

from starlette.responses import Response

from hornbook._api.misconceptions.graphs import find_by_ids
from hornbook._http.history import History, read_history
from hornbook._io.agents import ServedAgent
from hornbook._pages.teacher import summary_values
from hornbook._pages.times import local_times
from hornbook._store import Store, evidence
from hornbook._store.concerns import count_open
from hornbook._store.scanning import Scan, whole_documents
from hornbook.server.console import suggestions
from hornbook.server.console.grid import Grid, read_grid
from hornbook.server.console.names import Roster
from hornbook.server.console.screens import Screen
from hornbook.server.console.visits import ConsoleVisit, download
from hornbook.server.learner.site import ServedCourse
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.evidence.summary import ClassSummary
from hornbook_kernel.values import Map

_NOBODY: Final = Roster([], [], {})
_PIECE_LENGTH: Final = 256 * 1024


@dataclass(frozen=True)
class _ClassView:
    title: str
    teaching: Map | None
    history: History
    suggest: Callable[[ClassSummary, Sequence[Map]], list[Map]]
    """Gives the suggestions, from the class and the misconceptions that are known."""


async def _show(visit: ConsoleVisit) -> Response:
    query, store = visit.request.query_params, visit.console.store
    if not query.keys() & {"chat", "activity"}:
        return await _chooser(visit)
    if "chat" in query:
        history = await read_history(store, visit.request, _agent(visit).slug)
        shown = _ClassView(_agent(visit).name, None, history, suggestions.suggest_for_chat)
        return await asyncio.to_thread(_page, visit, shown, _NOBODY, None, None)
    served, offering = visit.activity, suggestions.ActivitySuggestions(visit)
    history = await read_history(store, visit.request, served.place, offering.take)
    shown = _ClassView(served.activity.title, served.teaching, history, offering.suggest)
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

    summary = shown.history.summary
    known = find_by_ids(summary.misconception_ids(), None)
    offered = {each["id"]: each for each in shown.suggest(summary, known)}
    values = summary_values(
        summary,
        teaching=shown.teaching,
        title=shown.title,
        suggestions=list(offered.values()),
        known_misconceptions=known,
        rename=worded,
    )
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
    values |= {"grid": grid, "roster": roster, "history": shown.history, "zone": zone}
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
    places = [place]
    if place.endswith("/"):
        used = await visit.console.store.read(evidence.activities)
        places = [name for name in used if name and name.startswith(place)]
    content = _joined(_records_text(visit.console.store, places, about))
    return download(f"{'-'.join(about.values())}-records.json", content, "application/json")


def _records_text(store: Store, places: list[str], about: dict[str, str]) -> Iterator[str]:
    """Give one JSON object, a run or a record at a time."""
    yield json.dumps({"object": "course.records", **about}).removesuffix("}") + ', "runs": ['
    records_begin, kind, comma = '], "records": [', "run", ""
    for item in whole_documents(store, chain.from_iterable(Scan(store, p) for p in places)):
        if item.kind != kind:
            yield records_begin
            kind, comma = item.kind, ""
        yield comma + json.dumps(item.document)
        comma = ", "
    yield (records_begin if kind == "run" else "") + "]}"


def _joined(texts: Iterator[str]) -> Iterator[bytes]:
    piece = bytearray()
    for text in texts:
        piece += text.encode()
        if len(piece) >= _PIECE_LENGTH:
            yield bytes(piece)
            piece.clear()
    yield bytes(piece)


def _agent(visit: ConsoleVisit) -> ServedAgent:
    if agent := visit.snapshot.agents.get(visit.request.query_params["chat"]):
        return agent
    raise HornbookError("chat_page_not_found", "There is no such chat page.", 404)


PAGE: Final = Screen("/teacher", _show, {"accept": suggestions.accept})
RECORDS: Final = Screen("/teacher/records.json", _records)
