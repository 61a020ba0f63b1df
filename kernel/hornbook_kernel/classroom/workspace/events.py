"""Learning events as they are kept: reports, answers and hints (WORK-17 to WORK-20)."""

from collections.abc import Iterable
from typing import Final

from hornbook_kernel.classroom.questions.quiz import Happened, Quiz
from hornbook_kernel.classroom.questions.revising import diagnose_response
from hornbook_kernel.classroom.workspace.event_data import event_data
from hornbook_kernel.classroom.workspace.panels import Panel
from hornbook_kernel.classroom.workspace.reading import Workspace
from hornbook_kernel.classroom.workspace.stepping import StepPosition, reached_panels
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, Value, as_map, as_text, iso_time, parse_time
from hornbook_kernel.values.bounds import first_maps, line, whole
from hornbook_kernel.values.numbers import LARGEST_EXACT
from hornbook_kernel.values.time import LATEST_TIME

# Answers and hints are in neither list: a page that could report them could mark itself.
_ALWAYS_KEPT: Final = (
    *("panel.view", "writing.submit", "questions.view", "embed.event", "embed.state"),
    *("reading.page", "reading.highlight", "reading.note"),
)
_OF_PROCESS: Final = (
    *("page.layout", "reading.search", "writing.start", "writing.progress"),
    *("writing.snapshot", "writing.rubric", "writing.rubric_check"),
)
_MOST_EVENTS: Final = 100


def keeps_process(level: Value) -> bool:
    return level in ("process", "detailed")


def clean_events(workspace: Workspace, place: StepPosition, sent: Value, level: Value) -> list[Map]:
    """Turn a page's reports into the events to keep.

    Reports come in batches, so one may be about a panel that has just closed.
    """
    panels = {panel.id: panel for panel in reached_panels(workspace, place)}
    allowed = _ALWAYS_KEPT + (_OF_PROCESS if keeps_process(level) else ())
    kept = []
    for report in first_maps(sent, _MOST_EVENTS):
        panel, item = panels.get(as_text(report.get("panel"))), line(report.get("item"), 80)
        if (kind := _type(as_text(report.get("type")), panel, item)) in allowed:
            event = _event(panel, kind, item, report.get("data"), _time(report.get("at")))
            if (seq := whole(report.get("seq"), 0, LARGEST_EXACT)) is not None:
                event["seq"] = seq
            kept.append(event)
    return kept


def work_on_question(
    panel: Panel, sent: Map, events: Iterable[Map], now: int
) -> tuple[Map, Map | None]:
    """Handle an answer or a request for a hint.

    Gives the learner's response, and the event to keep if there is one.
    """
    if panel.quiz is None:
        raise HornbookError("panel_not_found", "That panel has no questions.", 404)
    answer, happened = panel.quiz.work(sent, events)
    if happened is None:
        return answer, None
    event = _event(panel, *happened, now)
    # A response that is cut to the schema's length would no longer be JSON.
    if happened.data.get("response") not in (None, as_map(event["data"]).get("response")):
        raise HornbookError("response_too_long", "That answer is too long to keep.", 400)
    # The format lets no more into an answer's `data`, so this stands beside it.
    return answer, event | _misconception(panel.quiz, happened, sent)


def _misconception(quiz: Quiz, happened: Happened, sent: Map) -> Map:
    """Diagnose an answer that was marked wrong (WORK-32)."""
    item = quiz.find(happened.item)
    if not item or happened.data.get("correct") is not False:
        return {}
    return diagnose_response(item, sent.get("response"), quiz.locale)


def _type(short: str, panel: Panel | None, item: str) -> str:
    if short == "layout":
        return "page.layout"
    if panel is None:
        return ""
    if short == "view" and not (panel.quiz and panel.quiz.find(item)):
        return "panel.view"
    return f"{panel.type}.{short}"


def _time(sent: Value) -> int | None:
    return parse_time(sent) if isinstance(sent, str) else whole(sent, 0, LATEST_TIME)


def _event(panel: Panel | None, kind: str, item: str, data: Value, at: int | None) -> Map:
    kept = event_data(kind, data)
    if kind == "embed.event":
        item = item or line(kept.get("object"), 80)
    return {
        **({"panel": panel.id, "panel_type": panel.type} if panel else {}),
        "type": kind,
        **({"item": item} if item else {}),
        "data": kept,
        **({} if at is None else {"at": iso_time(at)}),
    }
