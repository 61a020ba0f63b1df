"""The class's progress, and one learner: their work, their code, and forgetting them."""

import asyncio
from dataclasses import dataclass
from typing import Final, NamedTuple

from sqlalchemy import Connection
from starlette.responses import Response

from hornbook._pages.moments import decisions, is_struggling
from hornbook._store import evidence, learners, retention, work
from hornbook._store.learners import Learner
from hornbook.server.console.screens import PACKAGE, ActionResult, Screen
from hornbook.server.console.visits import ConsoleVisit
from hornbook.server.learner.site import ServedActivity, ServedCourse
from hornbook.services import MemoryFiles
from hornbook_kernel.classroom.course import shown_code
from hornbook_kernel.classroom.questions.progress import ANSWERED, Progress, latest_response
from hornbook_kernel.classroom.questions.views import response_text
from hornbook_kernel.values import Map, Value, as_list, as_map, as_maps, as_text


class _QuestionResponse(NamedTuple):
    prompt: str
    response: Value
    correct: Value
    diagnosis: str


@dataclass(frozen=True)
class _Work:
    activity: ServedActivity
    turns: list[Value]
    answers: list[_QuestionResponse]
    drafts: Map
    notes: Map


async def _progress(visit: ConsoleVisit) -> Response:
    progress = await visit.console.store.read(work.progress, visit.course.course.code)
    places = [activity.place for activity in visit.course.activities.values()]
    struggling = await visit.console.store.read(evidence.struggling, places)
    return visit.page(
        "progress", roster=await visit.roster(), progress=progress, struggling=struggling
    )


async def _show(visit: ConsoleVisit) -> Response:
    learner = await _learner(visit)
    done = await visit.console.store.read(_work_of, visit.course, learner.id)
    return visit.page(
        "learner",
        learner=learner,
        roster=await visit.roster(),
        done=done,
        shown_code=shown_code,
        decisions=decisions,
        is_struggling=is_struggling,
    )


def _work_of(db: Connection, course: ServedCourse, learner: str) -> list[_Work]:
    found = []
    for activity in course.activities.values():
        records, _ = evidence.read_records_and_runs(db, activity.place, learner)
        turns = [turn for record in records for turn in as_list(record["turns"])]
        events = (event for record in records for event in as_maps(record["events"]))
        answers = [_answer(activity, e) for e in events if e["type"] == ANSWERED]
        drafts, notes = (read(db, activity.place, learner) for read in (work.drafts, work.notes))
        if turns or answers or drafts or notes:
            found.append(_Work(activity, turns, answers, drafts, notes))
    return found


def _answer(activity: ServedActivity, event: Map) -> _QuestionResponse:
    """A question that a later version dropped is shown by its id."""
    data, panels = as_map(event["data"]), activity.workspace.panels
    quizzes = (each.quiz for each in panels if each.quiz and each.id == event["panel"])
    item = next((quiz.find(event["item"]) for quiz in quizzes), None)
    response = item and response_text(item, latest_response(item, Progress(1, 0, data)))
    prompt = item.prompt if item else as_text(event["item"])
    diagnosis = as_text(as_map(event.get("misconception")).get("description"))
    return _QuestionResponse(
        prompt, response or data.get("response", ""), data.get("correct"), diagnosis
    )


async def _learner(visit: ConsoleVisit) -> Learner:
    wanted = visit.request.path_params["learner"]
    return await visit.console.store.run(learners.get, visit.course.course.code, wanted)


async def _save(visit: ConsoleVisit) -> ActionResult:
    learner, form = await _learner(visit), visit.form
    name, section = form.text("name", "The name", 120), form.text("section") or None
    student_id = form.text("student_id", "The student ID", 120)

    def save(db: Connection) -> None:
        if name != (learner.name or ""):
            learners.rename(db, learner.course, learner.id, name)
        learners.set_student_id(db, learner.course, learner.id, student_id)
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
    await forget(visit, [(await _learner(visit)).id])
    people = f"{visit.address_of(visit.package)}/people"
    return ActionResult("The learner and all their work are erased.", people)


async def forget(visit: ConsoleVisit, whom: list[str]) -> None:
    store, folder = visit.console.store, visit.console.settings.memory_dir
    for learner in whom:
        if folder is not None:
            await asyncio.to_thread(MemoryFiles(folder).forget, learner)
        await store.run(retention.forget, learner)
    await asyncio.to_thread(store.erase_deleted)


_ACTIONS: Final = {"save": _save, "code": _new_code, "unlist": _take_off_list, "forget": _forget}
SCREENS: Final = (
    Screen(f"{PACKAGE}/progress", _progress),
    Screen(f"{PACKAGE}/people/{{learner}}", _show, _ACTIONS),
)
