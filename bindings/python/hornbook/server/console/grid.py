"""The live grid of an activity: each learner on each question, and who needs help now."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from typing import Final

from sqlalchemy import Connection
from starlette.responses import Response

from hornbook._io.clock import now
from hornbook._store import answers
from hornbook._store.learners import Learner
from hornbook.server.console.names import Roster
from hornbook.server.console.screens import PACKAGE, Screen
from hornbook.server.console.visits import ConsoleVisit
from hornbook_kernel.classroom.questions import Item, Quiz
from hornbook_kernel.classroom.questions.grid import (
    RECENT_MINUTES,
    LearnerRow,
    Need,
    QuestionKey,
    State,
    WrongAnswer,
    common_wrong_answers,
    learner_row,
)
from hornbook_kernel.values import Map

MOST_LEARNERS_SHOWN: Final = 200

_REFRESH_SECONDS: Final = 15


@dataclass(frozen=True)
class Column:
    number: str
    """As the learner sees it, after the panel's title if there are several."""
    quiz: Quiz
    item: Item
    counts: Counter[State]
    wrong_answers: list[WrongAnswer]


@dataclass(frozen=True)
class Grid:
    columns: dict[QuestionKey, Column]
    rows: dict[str, LearnerRow]
    """By learner, in order of name."""
    left_out: int

    def needs(self, is_now: bool) -> list[tuple[str, Need]]:
        """The learner with the most wrong answers in a row comes first."""
        found = [(id, row.need) for id, row in self.rows.items() if row.need]
        chosen = [(id, need) for id, need in found if need.is_now == is_now]
        return sorted(chosen, key=lambda each: -each[1].wrong_in_a_row)


async def read_grid(visit: ConsoleVisit, roster: Roster, section: str = "") -> Grid:
    """Reads the learners' answers and one turn each, however long their conversations are."""
    activity = visit.activity
    everyone = [each for each in roster.learners if section in ("", each.section)]
    shown = _most_recently_here(everyone)

    def read(db: Connection) -> tuple[dict[str, list[Map]], dict[str, Map]]:
        place = activity.place
        return answers.read(db, place, shown), answers.latest_turns(db, place, shown)

    events, turns = await visit.console.store.read(read)
    titled = [(panel.title, panel.quiz) for panel in activity.workspace.panels if panel.quiz]

    def build() -> Grid:
        quizzes, time = [quiz for _, quiz in titled], now()
        rows = {
            id: learner_row(quizzes, events.get(id, []), turns.get(id, {}), time) for id in shown
        }
        columns = {}
        for title, quiz in titled:
            for number, item in enumerate(quiz.items, 1):
                own = {id: row.standings[quiz.panel, item.id] for id, row in rows.items()}
                columns[quiz.panel, item.id] = Column(
                    f"{number} ({title})" if titled[1:] else str(number),
                    quiz,
                    item,
                    Counter(standing.state for standing in own.values()),
                    common_wrong_answers(item, own),
                )
        return Grid(columns, rows, len(everyone) - len(shown))

    return await asyncio.to_thread(build)


def _most_recently_here(learners: list[Learner]) -> list[str]:
    latest = sorted(learners, key=lambda each: -(each.last_seen_at or 0))[:MOST_LEARNERS_SHOWN]
    chosen = {each.id for each in latest}
    return [each.id for each in learners if each.id in chosen]


async def _show(visit: ConsoleVisit) -> Response:
    query, roster = visit.request.query_params, await visit.roster()
    section, is_live = query.get("section", ""), "paused" not in query
    response = visit.page(
        "grid",
        activity=visit.activity,
        roster=roster,
        grid=await read_grid(visit, roster, section),
        section=section,
        refresh=_REFRESH_SECONDS if is_live else 0,
        recent_minutes=RECENT_MINUTES,
        now=now(),
    )
    if is_live:
        response.headers["Refresh"] = str(_REFRESH_SECONDS)
    return response


SCREENS: Final = (Screen(f"{PACKAGE}/activities/{{activity}}/grid", _show),)
