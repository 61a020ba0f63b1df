"""The teacher's page (docs/teachers/teacher-page.md). Its words are in `templates/teacher/`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from hornbook._pages.learners import LearnerCard, learner_cards, skill_rows
from hornbook._pages.moments import ACT_NAMES, MOMENT_NAMES, tally
from hornbook._pages.pages import render
from hornbook._pages.reviews import review_cards
from hornbook._pages.suggestions import suggestion_cards
from hornbook_kernel.evidence.measures import METRICS, VERSION
from hornbook_kernel.evidence.misconceptions import (
    MisconceptionTally,
    listed_id,
    misconceptions_heard,
)
from hornbook_kernel.evidence.records import Learner, merged, read_record
from hornbook_kernel.evidence.reviews import read_runs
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
    return render("teacher/page.html", **page_values(arguments))


def page_values(arguments: Mapping[str, object]) -> dict[str, Any]:
    """What `teacher/page.html` is filled with, from the arguments of `teacher_view`."""
    given = Fields(adopt(arguments, ENVELOPE_NESTING), "teacher_view")
    settings = normalise(given.map("teaching", {})) or {}
    read = [read_record(each, f"records[{i}]") for i, each in enumerate(given.items("records"))]
    learners, traces = _merge_learners(read), read_runs(given.items("runs"))
    cards = learner_cards(learners)
    turns = [turn for learner in learners for turn in learner.turns]
    proposed = (each.entries for each in given.each("suggestions"))
    known = [each.entries for each in given.each("known_misconceptions")]
    return dict(  # noqa: C408
        title=given.text("title", "").strip() or "Your class",
        teaching=settings,
        credits=_credits([settings.get("standard"), *as_list(settings.get("misconceptions"))]),
        wording=Wording(),
        record_count=len(read),
        runs=traces,
        reviews=review_cards(traces),
        learners=cards,
        addresses={},
        skills=skill_rows(cards),
        moments=tally(turns, "moment", MOMENT_NAMES),
        acts=tally(turns, "act", ACT_NAMES),
        metrics=METRICS,
        metrics_version=VERSION,
        misconceptions=_misconceptions(misconceptions_heard(learners), settings, known, cards),
        heard_credits=_credits(known),
        suggestions=suggestion_cards(proposed, settings),
    )


def _merge_learners(records: Sequence[Learner]) -> list[Learner]:
    """Merged. A learner whose records name several groups is shown with them all."""
    groups: dict[str, dict[str, None]] = {}
    for record in records:
        if record.user and record.group:
            groups.setdefault(record.user, {})[record.group] = None
    return [
        replace(learner, group=", ".join(groups[learner.user]))
        if learner.user in groups
        else learner
        for learner in merged(records)
    ]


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
