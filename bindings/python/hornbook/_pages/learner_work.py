"""A learner's answers, writing and conversations as a teacher or a parent reads them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from hornbook._pages.moments import decisions, is_struggling
from hornbook._pages.pages import render
from hornbook._pages.times import shown_time
from hornbook._store.learner_data import ActivityData
from hornbook._store.transcripts import Transcript
from hornbook_kernel.classroom.course import read_course
from hornbook_kernel.classroom.questions import Item
from hornbook_kernel.classroom.questions.progress import ANSWERED, HINTED
from hornbook_kernel.classroom.questions.revising import as_asked
from hornbook_kernel.classroom.workspace import Panel, read_workspace
from hornbook_kernel.evidence.reviews import Round, read_run
from hornbook_kernel.values import Map, as_map, as_maps, as_text

_UNKNOWN_QUESTION = "A question whose wording is not kept here"


@dataclass
class QuestionWork:
    """The tries at one wording of a question."""

    anchor: str
    number: int | None
    question: str
    has_changed: bool
    hints: int = 0
    tries: list[Map] = field(default_factory=list)
    """Each has `response`, `correct`, `at`, `diagnosis` and `is_marked_again`."""


@dataclass(frozen=True)
class TurnView:
    turn: Map
    opened: str
    """What the learner had open, in words."""
    held_back: list[Round]
    decisions: dict[str, str]
    is_struggling: bool


@dataclass(frozen=True)
class ActivityWork:
    key: str
    title: str
    is_in_course: bool
    panel_titles: dict[str, str]
    questions: list[QuestionWork]
    turns: list[TurnView]
    data: ActivityData


def title_from_key(place: str) -> str:
    """Give a name for an activity that its course no longer has."""
    return place.rpartition("/")[2].replace("-", " ").capitalize() or "Chat"


def describe_work(kept: Iterable[ActivityData], package: Map) -> list[ActivityWork]:
    """`package` is the course's, or empty. An activity with no work is left out."""
    course = read_course(package)
    activities = {each.key: each for each in course.activities} if course else {}
    described = []
    for data in kept:
        activity = activities.get(key := data.place.rpartition("/")[2])
        panels = (
            {p.id: p for p in read_workspace(activity.entry, package).panels} if activity else {}
        )
        work = ActivityWork(
            key,
            activity.title if activity else title_from_key(key),
            bool(activity) or not course,
            {id: panel.title for id, panel in panels.items()},
            _questions(key, data.events, panels),
            describe_turns(data.transcript, panels),
            data,
        )
        if (
            work.questions
            or work.turns
            or data.drafts
            or data.handed_in
            or any(data.notes.values())
        ):
            described.append(work)
    return described


def describe_turns(transcript: Transcript, panels: Mapping[str, Panel]) -> list[TurnView]:
    views = []
    for turn in transcript.turns:
        run = transcript.runs.get(as_text(turn.get("run_id")))
        reviews = read_run(run).reviews if run else ()
        held_back = [
            each
            for review in reviews
            for each in review.rounds
            if each.verdict in ("fail", "error") and each.reply not in (None, turn.get("reply"))
        ]
        opened = _opened(as_map(turn.get("opened")), panels)
        views.append(TurnView(turn, opened, held_back, decisions(turn), is_struggling(turn)))
    return views


def render_learner_page(document: Map, kept: Sequence[ActivityData], package: Map) -> str:
    """Give one learner's data as a page that stands alone."""
    course = read_course(package)
    return render(
        "learner_data.html",
        learner=document["learner"],
        course_title=course.title if course else as_map(document["learner"]).get("course"),
        done=describe_work(kept, package),
        facts=[fact for row in as_maps(document["memories"]) for fact in as_maps(row["content"])],
        zone=course.time_zone if course else "UTC",
        shown_time=shown_time,
    )


def _questions(key: str, events: Iterable[Map], panels: Mapping[str, Panel]) -> list[QuestionWork]:
    found: dict[tuple[str, str], QuestionWork] = {}
    for event in (each for each in events if each.get("type") in (ANSWERED, HINTED)):
        number, item = _find_item(event, panels)
        asked, data = as_asked(event, item), as_map(event.get("data"))
        anchor = f"{key}--{event.get('panel')}--{event.get('item')}"
        question = as_text(asked["question"]) or f"{_UNKNOWN_QUESTION} ({event.get('item')})"
        if (anchor, question) not in found:
            is_first = all(anchor != other for other, _ in found)
            found[anchor, question] = QuestionWork(
                anchor if is_first else "", number, question, "asked" in event
            )
        work = found[anchor, question]
        if event["type"] == HINTED:
            work.hints += 1
            continue
        work.tries.append(
            {
                "response": asked["response"],
                "correct": data.get("correct"),
                "at": event.get("at"),
                "diagnosis": as_map(event.get("misconception")).get("description"),
                "is_marked_again": "first_mark" in event,
            }
        )
    return list(found.values())


def _find_item(about: Map, panels: Mapping[str, Panel]) -> tuple[int | None, Item | None]:
    panel = panels.get(as_text(about.get("panel")))
    items = enumerate(panel.quiz.items if panel and panel.quiz else (), 1)
    return next(((n, item) for n, item in items if item.id == about.get("item")), (None, None))


def _opened(opened: Map, panels: Mapping[str, Panel]) -> str:
    number, item = _find_item(opened, panels)
    if prompt := as_text(opened.get("prompt")) or (item and item.prompt):
        return f"Question {number}: {prompt}" if number else prompt
    if "item" in opened:
        return f"{_UNKNOWN_QUESTION} ({opened['item']})"
    panel = panels.get(as_text(opened.get("panel")))
    page = f", page {opened['page']}" if "page" in opened else ""
    return panel.title + page if panel else ""
