"""The question editor: seeing, adding, reordering, changing and trying a package's questions."""

import asyncio
import secrets
from collections.abc import Callable
from typing import Final

from starlette.responses import Response

from hornbook.server.console.question_forms import (
    KINDS,
    MOST_HINTS,
    accepted_text,
    choice_rows,
    read_question,
    tried_response,
)
from hornbook.server.console.screens import PACKAGE, Action, ActionResult, Screen
from hornbook.server.console.visits import ConsoleVisit
from hornbook.server.packages.drafts import Draft
from hornbook_kernel.classroom.questions import Item, Mark, mark, read_item, read_items
from hornbook_kernel.classroom.questions.choices import MOST_CHOICES
from hornbook_kernel.classroom.questions.revising import diagnose_response, is_another_question
from hornbook_kernel.classroom.workspace.panels import course_locale
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.values import Map, Value, as_list, as_map, as_maps, as_text


async def _list(visit: ConsoleVisit) -> Response:
    used_in: dict[str, list[str]] = {}
    sets = {}
    for activity in visit.course.activities.values():
        for quiz in (panel.quiz for panel in activity.workspace.panels if panel.quiz):
            sets[quiz.set_ref] = quiz
            used_in.setdefault(quiz.set_ref, []).append(activity.activity.title)
    return visit.page("questions", sets=sets, used_in=used_in, kinds=KINDS)


async def _move(visit: ConsoleVisit) -> ActionResult:
    ref, id = visit.form.raw("set"), visit.form.raw("question")
    step = -1 if visit.form.choice("way", "The direction", ("up", "down")) == "up" else 1

    def move(questions: list[Value]) -> None:
        here = _place_of(questions, id)
        asked = [at for at, each in enumerate(questions) if _is_asked(each)]
        there = asked[min(max(asked.index(here) + step, 0), len(asked) - 1)]
        questions[here], questions[there] = questions[there], questions[here]

    return ActionResult(await _change(visit, ref, move, "moved a question"), _list_at(visit, id))


async def _show(visit: ConsoleVisit, tried: tuple[Mark, Map] | None = None) -> Response:
    written, item = _question(visit)
    return visit.page(
        "question",
        item=item,
        kind=written["type"],
        kinds=KINDS,
        rows=choice_rows(item),
        accepted=accepted_text(item),
        most_choices=MOST_CHOICES,
        most_hints=MOST_HINTS,
        tried=tried,
    )


async def _try(visit: ConsoleVisit) -> Response:
    """Marks against what is in the form, which need not have been saved."""
    _check_is_current(visit)
    locale = course_locale(visit.package.document)
    item = read_item(read_question(visit.form, *_question(visit)), locale)
    marked = await asyncio.to_thread(mark, item, sent := tried_response(visit.form, item))
    heard = diagnose_response(item, sent, locale) if marked.correct is False else {}
    return await _show(visit, (marked, as_map(heard.get("misconception"))))


async def _save(visit: ConsoleVisit) -> ActionResult:
    _check_is_current(visit)
    written, item = _question(visit)
    id = item.id if item else f"q-{secrets.token_hex(4)}"
    question = read_question(visit.form, written, item) | {"id": id}

    def save(questions: list[Value]) -> None:
        if item:
            questions[_place_of(questions, id)] = question
        else:
            questions.append(question)

    what = "changed a question" if item else "added a question"
    news = await _change(visit, visit.request.path_params["set"], save, what)
    after = read_item(question, course_locale(visit.package.document))
    if item and is_another_question(item, after):
        news += (
            " The question and its answer both changed, so learners start it again as a new "
            "question."
        )
    elif item and question.get("answer") != written.get("answer") and after.gradable:
        news += " Earlier answers are marked against this one."
    return ActionResult(news, _list_at(visit, id))


async def _remove(visit: ConsoleVisit) -> ActionResult:
    def remove(questions: list[Value]) -> None:
        del questions[_place_of(questions, visit.request.path_params.get("question", ""))]
        if not any(map(_is_asked, questions)):
            raise bad_request("This is the only question here. Add another before you remove it.")

    news = await _change(visit, visit.request.path_params["set"], remove, "removed a question")
    return ActionResult(news, _list_at(visit))


def _check_is_current(visit: ConsoleVisit) -> None:
    """The form's rows stand for the choices that the question had when it was shown."""
    if visit.form.raw("base"):
        visit.package.check_version(visit.form.number("base", "The version"))


async def _change(
    visit: ConsoleVisit, ref: str, change: Callable[[list[Value]], None], what: str
) -> str:
    def edit(draft: Draft) -> None:
        questions = as_list(_find_set(draft.document, ref).get("items"))
        # A question with no id is known by its place, and its answers must follow it if it moves.
        for written, item in zip(filter(_is_asked, questions), read_items(questions), strict=True):
            as_map(written)["id"] = item.id
        change(questions)

    title = as_text(_find_set(visit.package.document, ref).get("title"))
    return await visit.change(edit, f"{title}: {what}.")


def _question(visit: ConsoleVisit) -> tuple[Map, Item | None]:
    """The question in the address, as it is written and as it reads. A new one has only a type."""
    document, path = visit.package.document, visit.request.path_params
    questions = as_list(_find_set(document, path["set"]).get("items"))
    if "question" not in path:
        kind = visit.request.query_params.get("kind", "")
        return {"type": kind if kind in KINDS else "fill"}, None
    items = read_items(questions, course_locale(document))
    for written, item in zip(filter(_is_asked, questions), items, strict=True):
        if item.id == path["question"]:
            return as_map(written), item
    raise _not_found()


def _find_set(document: Map, ref: str) -> Map:
    for question_set in as_maps(document.get("question_sets")):
        if question_set.get("ref") == ref:
            return question_set
    raise _not_found()


def _place_of(questions: list[Value], id: str) -> int:
    for place, question in enumerate(questions):
        if _is_asked(question) and as_map(question)["id"] == id:
            return place
    raise _not_found()


def _is_asked(question: Value) -> bool:
    return as_map(question).get("type") != "spoken"


def _list_at(visit: ConsoleVisit, id: str = "") -> str:
    return f"{visit.address_of(visit.package)}/questions" + (f"?changed={id}" if id else "")


def _not_found() -> HornbookError:
    return HornbookError("question_not_found", "There is no such question.", 404)


_ACTIONS: Final[dict[str, Action]] = {"save": _save, "try": _try, "remove": _remove}
SCREENS: Final = (
    Screen(f"{PACKAGE}/questions", _list, {"move": _move}),
    Screen(f"{PACKAGE}/questions/{{set}}", _show, _ACTIONS),
    Screen(f"{PACKAGE}/questions/{{set}}/{{question}}", _show, _ACTIONS),
)
