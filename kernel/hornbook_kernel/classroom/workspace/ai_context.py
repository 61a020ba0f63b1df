"""What a run is told of the panel that the learner has open (WORK-26 to WORK-31)."""

from collections.abc import Callable, Sequence
from typing import Final

from hornbook_kernel.classroom.questions import key_text, learner_view, question_text
from hornbook_kernel.classroom.questions.marking import is_blank, read_response
from hornbook_kernel.classroom.questions.progress import Progress
from hornbook_kernel.classroom.questions.views import response_text
from hornbook_kernel.classroom.workspace.ai_visibility import parts_seen
from hornbook_kernel.classroom.workspace.event_data import event_data
from hornbook_kernel.classroom.workspace.events import keeps_process
from hornbook_kernel.classroom.workspace.panel_text import PanelDescription, bullets
from hornbook_kernel.classroom.workspace.panels import Panel
from hornbook_kernel.classroom.workspace.reading import Workspace
from hornbook_kernel.classroom.workspace.step_context import describe_step
from hornbook_kernel.classroom.workspace.stepping import StepPosition, open_panels
from hornbook_kernel.classroom.workspace.views import name_of
from hornbook_kernel.classroom.workspace.writing import count_words, show_writing, typed_text
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, cut, json_text
from hornbook_kernel.values.bounds import filled, first_maps, line, one_of, whole
from hornbook_kernel.wording import Wording

_LONGEST_PROMPT_KEPT: Final = 300
_MOST_PAGES: Final = 100_000
_LONGEST_PAGE: Final = 8000


def build_ai_context(
    workspace: Workspace,
    place: StepPosition,
    sent: Value,
    events: Sequence[Map],
    delivery: Value = None,
    wording: Wording | None = None,
) -> Map:
    """Build the context of a run. `delivery` is the `open` field of the agent's profile."""
    wording = wording or Wording()
    where = one_of(as_map(delivery).get("place"), ("system", "variables")) or "message"
    step = "" if where == "variables" else describe_step(workspace, place, wording)
    if not (panel := _named(workspace, place, sent)):
        return filled({"step_view": step}) | _for_answer_checks(workspace, None, None, events)
    showing = PanelDescription(panel, as_map(sent), events, wording)
    showing.say("open" if parts_seen(panel.sees) else "unseen", title=panel.title)
    name, show = _SHOWN[panel.type]
    show(showing)
    fields: Map = {"panel": name_of(panel), "ai": workspace.ai}
    context: Map = {"workspace": fields | ({name: showing.fields} if showing.fields else {})}
    context |= _for_answer_checks(workspace, panel, as_map(sent).get("item"), events)
    if where != "variables":
        context |= {"workspace_view": "\n\n".join(showing.paragraphs), "workspace_place": where}
    reach = one_of(as_map(delivery).get("reaches"), ("every",)) or "reply"
    return context | {"workspace_reach": reach} | filled({"step_view": step}) | showing.context


def _for_answer_checks(
    workspace: Workspace, open_panel: Panel | None, item_id: Value, events: Sequence[Map]
) -> Map:
    """The locale, whether the open question may be discussed, and the other keys (WORK-36)."""
    context: Map = filled({"locale": workspace.locale})
    others: list[Value] = []
    for panel, quiz in ((each, each.quiz) for each in workspace.panels if each.quiz):
        progress, is_open = quiz.progress(events), panel is open_panel
        for number, item in enumerate(quiz.items, 1):
            may_be_discussed = quiz.is_open_to_discuss(item, progress)
            if is_open and item.id == item_id:
                context |= {"answer_shown": True} if may_be_discussed else {}
            elif not may_be_discussed and (key := key_text(item)):
                follows = is_open and number > 1 and quiz.items[number - 2].id == item_id
                is_numbered = is_open or not (open_panel and open_panel.quiz)
                other: Map = {"question": question_text(item), "answer_key": key}
                other |= {"number": number} if is_numbered else {}
                others.append(other | {"next": True} if follows else other)
    return context | {"other_answer_keys": others} if others else context


def record_open_panel(
    workspace: Workspace, place: StepPosition, sent: Value, level: Value
) -> Map | None:
    """Describe the open panel for a turn's record.

    It holds no writing that the AI was not shown.
    """
    if not (panel := _named(workspace, place, sent)):
        return None
    fields = as_map(sent)
    record: Map = {"panel": panel.id, "type": panel.type}
    if panel.quiz and (item := panel.quiz.find(fields.get("item"))):
        record |= {"item": item.id, "prompt": cut(item.prompt, _LONGEST_PROMPT_KEPT)}
    if panel.type == "reading" and (page := whole(fields.get("page"), 1, _MOST_PAGES)):
        record["page"] = page
    if panel.type == "writing" and keeps_process(level):
        if panel.sees["draft"]:
            record |= {"draft": (draft := typed_text(fields, "draft")), "words": count_words(draft)}
        if panel.sees["plan"] and panel.settings["plan"]:
            record["plan"] = typed_text(fields, "plan")
    return record


def _named(workspace: Workspace, place: StepPosition, sent: Value) -> Panel | None:
    name = as_map(sent).get("panel")
    return next((panel for panel in open_panels(workspace, place) if panel.id == name), None)


def _question(showing: PanelDescription) -> None:
    quiz = showing.panel.quiz
    if not quiz or not (item := quiz.find(showing.sent.get("item"))):
        return
    progress = quiz.progress(showing.events)[item.id]
    if key := key_text(item):
        showing.context["answer_key"] = key
    showing.context |= _marks(showing, quiz.feedback == "each", progress)
    if showing.sees("question"):
        view, number, total = learner_view(item), quiz.items.index(item) + 1, len(quiz.items)
        showing.fields |= {name: view.get(name, []) for name in ("id", "type", "prompt", "choices")}
        showing.fields |= {"number": number, "of": total, "skill": item.skill}
        showing.context["question"] = question_text(item)
        showing.say("question", number=number, total=total, text=question_text(item))
    if showing.sees("answer"):
        response = read_response(item, showing.sent.get("response"))
        words = "" if is_blank(response) else response_text(item, response)
        showing.show("learner_response", words)
    if showing.sees("attempts"):
        # A learner who may not be told their mark could otherwise ask the AI for it.
        correct = progress.correct if quiz.feedback == "each" else None
        showing.fields |= {"tries": progress.tries, "last_correct": correct}
        outcome = {None: "tries", True: "tries_right", False: "tries_wrong"}[correct]
        showing.say(outcome, number=progress.tries)
    if showing.sees("hints"):
        hints = showing.fields["hints_seen"] = quiz.hints_seen(item, progress)
        if hints:
            showing.say("hints_seen", text=bullets([as_text(hint) for hint in hints]))


def _marks(showing: PanelDescription, are_shown: bool, progress: Progress) -> Map:
    """Tell the turn's brief how the server marked the learner's tries (WORK-34)."""
    if not are_shown:
        return {"marks_withheld": True}
    if not showing.sees("attempts") or progress.correct is None:
        return {}
    return {"answer_reached": True} if progress.correct else {"question_tries": progress.tries}


def _embed(showing: PanelDescription) -> None:
    if not parts_seen(showing.panel.sees):
        return
    showing.fields["url"] = showing.panel.settings["url"]
    reports = [as_map(each) for each in as_list(showing.sent.get("recent"))[-20:]]
    events, states = (
        [event_data(f"embed.{kind}", r.get("data")) for r in reports if r.get("type") == kind]
        for kind in ("event", "state")
    )
    if count := showing.amount("events"):
        showing.fields["recent"] = [*events[-count:]]
        if events:
            showing.say("recent", text=bullets([json_text(each) for each in events[-count:]]))
    if showing.sees("state"):
        state = showing.fields["state"] = states[-1].get("data") if states else None
        if state:
            showing.say("state", text=json_text(state))


def _reading(showing: PanelDescription) -> None:
    if not parts_seen(showing.panel.sees):
        return
    sent, most = showing.sent, showing.amount("max_chars")
    page, pages = (whole(sent.get(key), 1, _MOST_PAGES) for key in ("page", "pages"))
    showing.show("document", as_text(showing.panel.settings["document"]))
    showing.fields |= {"page": page, "pages": pages}
    if page:
        showing.say("page", number=page)
    if showing.sees("document") and as_text(sent.get("document_text")):
        showing.show("document_text", showing.shortened(sent["document_text"], most))
    elif showing.sees("page") or showing.sees("document"):
        showing.show(
            "page_text", showing.shortened(sent.get("page_text"), min(most, _LONGEST_PAGE))
        )
    if showing.sees("selection"):
        showing.show("selection", showing.shortened(sent.get("selection"), 1500))
    if showing.sees("highlights"):
        marks = [
            {key: line(mark.get(key), 300) for key in ("quote", "note")}
            for mark in first_maps(sent.get("highlights"), 12)
        ]
        marks = [mark for mark in marks if any(mark.values())]
        showing.fields["highlights"] = [{**mark} for mark in marks]
        if marks:
            lines = [json_text({k: v for k, v in mark.items() if v}) for mark in marks]
            showing.say("highlights", text=bullets(lines))


def _page(showing: PanelDescription) -> None:
    if showing.sees("text"):
        showing.show("text", as_text(showing.panel.settings["text"]))


_SHOWN: Final[dict[str, tuple[str, Callable[[PanelDescription], None]]]] = {
    "writing": ("writing", show_writing),
    "questions": ("question", _question),
    "embed": ("embed", _embed),
    "reading": ("reading", _reading),
    "page": ("page", _page),
}
