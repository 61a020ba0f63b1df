"""`/console/concerns`: every course's concerns and failed turns, and dealing with a concern."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

from sqlalchemy import Connection
from starlette.responses import Response

from hornbook._http.paging import page_number
from hornbook._io.clock import now
from hornbook._pages.times import shown_time
from hornbook._store import concerns, evidence, unanswered
from hornbook._store.concerns import PAGE_SIZE, StoredConcern
from hornbook._store.tables import DAY_MS
from hornbook._store.unanswered import FailedTurn
from hornbook.server.console.names import Roster, read_roster
from hornbook.server.console.screens import ActionResult, Screen
from hornbook.server.console.visits import ConsoleVisit
from hornbook_kernel.values import Map, as_text, iso_time

_TURNS_EACH_SIDE: Final = 20


@dataclass(frozen=True)
class _About:
    """Who wrote something and where, in a teacher's words."""

    who: str
    where: str
    zone: str
    learner_link: str | None

    def when(self, time: int | str) -> str:
        return shown_time(time, self.zone) + (" UTC" if self.zone == "UTC" else "")


async def _list(visit: ConsoleVisit) -> Response:
    store = visit.console.store
    listed = await store.read(concerns.page, page_number(visit.request))
    return visit.page(
        "concerns",
        listed=listed,
        about=await _describe(visit, listed.concerns),
        failed=await store.read(unanswered.count, now() - DAY_MS),
    )


async def _show(visit: ConsoleVisit) -> Response:
    store = visit.console.store
    concern = await store.read(concerns.get, visit.request.path_params["id"])
    about = (await _describe(visit, [concern]))[concern.id]
    turns = await store.read(_conversation_around, concern)
    return visit.page("concern", concern=concern, about=about, turns=turns)


async def _failed_turns(visit: ConsoleVisit) -> Response:
    store = visit.console.store
    pages = max(1, -(-await store.read(unanswered.count) // PAGE_SIZE))
    number = min(page_number(visit.request), pages)
    turns = await store.read(unanswered.read, skip=(number - 1) * PAGE_SIZE, most=PAGE_SIZE)
    about = await _describe(visit, turns)
    return visit.page("failed_turns", turns=turns, about=about, number=number, pages=pages)


async def _close(visit: ConsoleVisit) -> ActionResult:
    note = visit.form.text("note", "The note", 4000)
    await visit.console.store.run(concerns.close, visit.form.raw("concern"), note)
    return ActionResult("The concern is marked as dealt with.")


async def _reopen(visit: ConsoleVisit) -> ActionResult:
    await visit.console.store.run(concerns.reopen, visit.form.raw("concern"))
    return ActionResult("The concern is open again.")


def _conversation_around(db: Connection, concern: StoredConcern) -> list[Map]:
    """The turns on each side of the concern, with those that failed, oldest first."""
    if concern.conversation is None:
        return []
    turns = evidence.turns_around(db, concern.conversation, concern.at, _TURNS_EACH_SIDE)
    for failed in unanswered.of_conversation(db, concern.conversation, 2 * _TURNS_EACH_SIDE):
        about: Map = {"started_at": iso_time(failed.at), "message": failed.message}
        turns.append(about | {"error": failed.error})
    return sorted(turns, key=lambda turn: as_text(turn["started_at"]))


async def _describe(
    visit: ConsoleVisit, written: Iterable[StoredConcern | FailedTurn]
) -> dict[str, _About]:
    """By id. Work is described even when its activity or course is no longer served."""
    rosters: dict[str, Roster] = {}
    described = {}
    for each in written:
        code = (each.activity or "").rpartition("/")[0]
        if code not in rosters:
            rosters[code] = await visit.console.store.read(read_roster, code)
        described[each.id] = _about(visit, each.activity or "", each.learner, rosters[code])
    return described


def _about(visit: ConsoleVisit, place: str, learner: str | None, roster: Roster) -> _About:
    code, _, key = place.rpartition("/")
    who = roster.named(learner) if learner else "A learner whom the app did not name"
    if (course := visit.site.courses.get(code)) is None:
        agent = visit.snapshot.agents.get(place)
        return _About(who, agent.name if agent else place or "No activity", "UTC", None)
    activity = course.activities.get(key)
    title = activity.activity.title if activity else f"{key} (removed)"
    link = f"{visit.address_of(course.source)}/people/{learner}"
    is_enrolled = learner in roster.names
    where = f"{course.course.title}: {title}"
    return _About(who, where, course.course.time_zone, link if is_enrolled else None)


_ACTIONS: Final = {"close": _close, "reopen": _reopen}
SCREENS: Final = (
    Screen("/console/concerns", _list, _ACTIONS, needs_store=False),
    Screen("/console/concerns/{id}", _show, _ACTIONS, needs_store=False),
    Screen("/console/failed-turns", _failed_turns),
)
