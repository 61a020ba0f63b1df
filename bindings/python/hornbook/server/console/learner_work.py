"""The class's progress, and one learner: their work, data and code, and forgetting them."""

import asyncio
from typing import Final

from sqlalchemy import Connection
from starlette.responses import Response

from hornbook._http.paging import page_number
from hornbook._pages.learner_work import describe_work, render_learner_page, title_from_key
from hornbook._store import evidence, learner_data, learners, retention, work
from hornbook._store.learner_data import ActivityData
from hornbook._store.learners import Learner
from hornbook.server.console.screens import PACKAGE, ActionResult, Screen
from hornbook.server.console.visits import ConsoleVisit, download
from hornbook.services import MemoryFiles
from hornbook_kernel.classroom.course import shown_code

LEARNERS_A_PAGE: Final = 200


async def _progress(visit: ConsoleVisit) -> Response:
    progress = await visit.console.store.read(work.progress, visit.course.course.code)
    places = [activity.place for activity in visit.course.activities.values()]
    struggling = await visit.console.store.read(evidence.struggling, places)
    begun = dict.fromkeys(key for own in progress.values() for key in own)
    roster = await visit.roster()
    pages = max(1, -(-len(roster.learners) // LEARNERS_A_PAGE))
    number = min(page_number(visit.request), pages)
    return visit.page(
        "progress",
        roster=roster,
        shown=roster.learners[(number - 1) * LEARNERS_A_PAGE : number * LEARNERS_A_PAGE],
        number=number,
        pages=pages,
        progress=progress,
        struggling=struggling,
        dropped={key: title_from_key(key) for key in begun if key not in visit.course.activities},
    )


async def _show(visit: ConsoleVisit) -> Response:
    learner, course = await _learner(visit), visit.course
    only, before = visit.request.query_params.get("activity"), visit.query_number("before")

    def read(db: Connection) -> list[ActivityData]:
        begun = work.progress(db, learner.course, learner.id).get(learner.id, {})
        return [
            learner_data.read_activity(db, f"{learner.course}/{key}", learner.id, before)
            for key in dict.fromkeys([*course.activities, *begun])
            if only in (None, key)
        ]

    return visit.page(
        "learner",
        learner=learner,
        roster=await visit.roster(),
        done=describe_work(await visit.console.store.read(read), course.source.document),
        elsewhere=await _other_courses(visit, learner),
        is_part=only is not None,
        zone=course.course.time_zone,
        shown_code=shown_code,
    )


async def _download_page(visit: ConsoleVisit) -> Response:
    learner = await _learner(visit)
    document, kept = await visit.console.store.read(learner_data.read_all, learner.id)
    page = await asyncio.to_thread(render_learner_page, document, kept, visit.package.document)
    return download(f"{learner.id}.html", page.encode(), "text/html")


async def _download_json(visit: ConsoleVisit) -> Response:
    learner = await _learner(visit)
    document, _ = await visit.console.store.read(learner_data.read_all, learner.id)
    content = await asyncio.to_thread(learner_data.as_bytes, document)
    return download(f"{learner.id}.json", content, "application/json")


async def _learner(visit: ConsoleVisit) -> Learner:
    wanted = visit.request.path_params["learner"]
    return await visit.console.store.run(learners.get, visit.course.course.code, wanted)


async def _other_courses(visit: ConsoleVisit, learner: Learner) -> list[str]:
    """The other courses that have someone of this name, in words."""
    codes = await visit.console.store.read(learners.other_courses_naming, learner)
    served = visit.site.courses
    return [
        f"{served[code].course.title} (/course/{code})" if code in served else f"/course/{code}"
        for code in codes
    ]


async def _save(visit: ConsoleVisit) -> ActionResult:
    learner, form = await _learner(visit), visit.form
    name, section = form.text("name", "The name", 120), form.text("section") or None
    student_id = form.text("student_id", "The student ID", 120)

    def save(db: Connection) -> None:
        if "name" in form.changed and name != (learner.name or ""):
            learners.rename(db, learner.course, learner.id, name)
        if "student_id" in form.changed:
            learners.set_student_id(db, learner.course, learner.id, student_id)
        if "section" in form.changed:
            learners.set_section(db, learner.course, learner.id, section)

    await visit.console.store.run(save)
    return ActionResult("Saved.")


async def _new_code(visit: ConsoleVisit) -> ActionResult:
    learner = await _learner(visit)
    await visit.console.store.run(learners.new_code, learner.course, learner.id)
    return ActionResult("This learner has a new code. The old one no longer works.")


async def _take_off_list(visit: ConsoleVisit) -> ActionResult:
    learner = await _learner(visit)
    await visit.console.store.run(learners.remove_from_list, learner.course, learner.id)
    people = f"{visit.address_of(visit.package)}/people"
    return ActionResult("The learner is off the list. Any work stays, without their name.", people)


async def _forget(visit: ConsoleVisit) -> ActionResult:
    learner = await _learner(visit)
    news = "The learner and all their work are erased."
    if elsewhere := await _other_courses(visit, learner):
        news += f" That name is still in: {'; '.join(elsewhere)}."
    await forget(visit, [learner.id])
    return ActionResult(news, f"{visit.address_of(visit.package)}/people")


async def forget(visit: ConsoleVisit, whom: list[str]) -> None:
    store, folder = visit.console.store, visit.console.settings.memory_dir
    for learner in whom:
        if folder is not None:
            await asyncio.to_thread(MemoryFiles(folder).forget, learner)
        await asyncio.to_thread(retention.forget_in_steps, store, learner)
    await asyncio.to_thread(store.erase_deleted)


_LEARNER: Final = f"{PACKAGE}/people/{{learner}}"
_ACTIONS: Final = {"save": _save, "code": _new_code, "unlist": _take_off_list, "forget": _forget}
SCREENS: Final = (
    Screen(f"{PACKAGE}/progress", _progress),
    Screen(_LEARNER, _show, _ACTIONS),
    Screen(f"{_LEARNER}/data.html", _download_page),
    Screen(f"{_LEARNER}/data.json", _download_json),
)
