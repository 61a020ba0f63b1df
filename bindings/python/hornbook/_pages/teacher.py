"""The teacher's page (docs/teachers/teacher-page.md). Its words are in `templates/teacher/`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hornbook._pages.class_summary import PageSummary
from hornbook._pages.learners import LearnerCard, learner_cards, skill_rows
from hornbook._pages.moments import ACT_NAMES, MOMENT_NAMES, tally
from hornbook._pages.pages import render
from hornbook._pages.suggestions import suggestion_cards
from hornbook_kernel.evidence.measures import METRICS, VERSION
from hornbook_kernel.evidence.misconceptions import (
    MisconceptionTally,
    listed_id,
    misconceptions_heard,
)
from hornbook_kernel.evidence.records import read_record
from hornbook_kernel.limits import ENVELOPE_NESTING
from hornbook_kernel.teaching import normalise
from hornbook_kernel.values import Fields, Map, Value, adopt, as_list, as_map, as_text, trim
from hornbook_kernel.wording import Wording


@dataclass(frozen=True, slots=True)
class _Misconception:
    id: str
    description: str
    is_listed: bool
    learners: list[LearnerCard]
    mentions: int


def teacher_view(
    *,
    teaching: Mapping[str, Any] | None = None,
    records: Sequence[Mapping[str, Any]] = (),
    runs: Sequence[Mapping[str, Any]] = (),
    title: str | None = None,
    suggestions: Sequence[Mapping[str, Any]] = (),
    known_misconceptions: Sequence[Mapping[str, Any]] = (),
) -> str:
    """Make the teacher's page, which shows what happened in a class, and return its HTML.

    The page has no scripts and loads nothing. A run is what `RunResult.to_json` returns. The page
    shows only the suggestions that you pass in, such as those from `suggest_changes`.
    """
    arguments = {
        "teaching": teaching,
        "records": records,
        "runs": runs,
        "title": title,
        "suggestions": suggestions,
        "known_misconceptions": known_misconceptions,
    }
    given = Fields(adopt(arguments, ENVELOPE_NESTING), "teacher_view")
    summary = PageSummary()
    for index, record in enumerate(given.items("records")):
        summary.add_record(read_record(record, f"records[{index}]"))
    for run in given.items("runs"):
        summary.add_run(run)
    values = summary_values(
        summary,
        teaching=given.map("teaching", {}),
        title=given.text("title", ""),
        suggestions=[each.entries for each in given.each("suggestions")],
        known_misconceptions=[each.entries for each in given.each("known_misconceptions")],
    )
    return render("teacher/page.html", **values)


def summary_values(
    summary: PageSummary,
    *,
    teaching: Map | None,
    title: str | None,
    suggestions: Sequence[Map],
    known_misconceptions: Sequence[Map],
    rename: Callable[[str], str] = str,
) -> dict[str, Any]:
    """Give what `teacher/page.html` is filled with, for a class that has been summed up.

    `rename` gives the words to show for a learner's id, a group and a run's label.
    """
    settings, learners = normalise(teaching or {}) or {}, summary.learners
    cards = learner_cards(learners, rename)
    heard = misconceptions_heard(learner.mentions for learner in learners)
    return dict(
        summary.review_values(rename),
        title=(title or "").strip() or "Your class",
        teaching=settings,
        credits=_credits([settings.get("standard"), *as_list(settings.get("misconceptions"))]),
        wording=Wording(),
        record_count=summary.record_count,
        learners=cards,
        addresses={},
        skills=skill_rows(cards),
        moments=tally(summary.moments, MOMENT_NAMES),
        acts=tally(summary.acts, ACT_NAMES),
        metrics=METRICS,
        metrics_version=VERSION,
        misconceptions=_misconceptions(heard, settings, known_misconceptions, cards),
        heard_credits=_credits(known_misconceptions),
        suggestions=suggestion_cards(suggestions, settings),
    )


def _credits(credited: Iterable[Value]) -> list[str]:
    sources = [as_map(as_map(each).get("source")) for each in credited]
    lines = (
        line for each in sources for line in (each.get("name"), *as_list(each.get("attribution")))
    )
    return list(dict.fromkeys(filter(None, map(as_text, lines))))


def _misconceptions(
    heard: Iterable[MisconceptionTally],
    settings: Map,
    known: Iterable[Map],
    cards: Sequence[LearnerCard],
) -> list[_Misconception]:
    described = {
        trim(as_text(each.get("id"))).lower(): as_text(each.get("description")) for each in known
    }
    listed = {
        each["id"]: as_text(each["description"])
        for each in map(as_map, as_list(settings.get("misconceptions")))
    }
    return [
        _Misconception(
            each.id,
            listed.get(listed_id(each.id)) or each.description or described.get(each.id, ""),
            listed_id(each.id) in listed,
            [cards[place] for place in each.learners],
            each.mentions,
        )
        for each in sorted(heard, key=lambda each: (-len(each.learners), -each.mentions))
    ]
