"""`workspace`: one learner's requests in one activity, answered in order."""

from collections.abc import Callable
from typing import Final

from hornbook_kernel.classroom import workspace as kernel
from hornbook_kernel.classroom.workspace import StepNotOpen, StepPosition
from hornbook_kernel.classroom.workspace.triggers import LearnerWork, admit_first_word
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.teaching.speaking_first import page_triggers, speaks_up
from hornbook_kernel.values import Fields, Map, Value, as_map, iso_time
from hornbook_kernel.wording import Wording


class _Learner:
    """What a host would keep between requests."""

    def __init__(self, fields: Fields) -> None:
        self.fields = fields
        self.wording = Wording(fields.map("wording", None))
        activity, package = fields.map("activity"), fields.map("package", {})
        self.workspace = kernel.read_workspace(activity, package, self.wording)
        self.now = fields.time("now", 0)
        self.place = StepPosition(0, self.now)
        self.events: list[Map] = []
        self.settings = (activity.get("teaching"), fields.text("section", None))
        self.last_message_at = 0
        self.spoken: list[Map] = []

    def answer(self, request: Fields) -> Value:
        if (endpoint := request.text("endpoint")) not in _ENDPOINTS:
            raise request.fault("endpoint", f"must be one of {', '.join(_ENDPOINTS)}")
        self.now = request.time("now", self.now)
        try:
            return _ENDPOINTS[endpoint](self, request.entries)
        except StepNotOpen as error:
            return {"refused": error.code, "status": error.status, "opens_at": error.opens_at}
        except HornbookError as error:
            return {"refused": error.code, "status": error.status}

    def questions(self, sent: Map) -> Map:
        panel = kernel.open_panel(self.workspace, self.place, sent.get("panel"), "questions")
        answer, event = kernel.work_on_question(panel, sent, self.events, self.now)
        self.events += [event] if event else []
        return answer

    def report(self, sent: Map) -> Map:
        level = self.fields.value("data_level")
        kept = kernel.clean_events(self.workspace, self.place, sent.get("events"), level)
        self.events += kept
        return {"recorded": len(kept)}

    def step(self, sent: Map) -> Map:
        self.place = kernel.advance(self.workspace, self.place, sent.get("to"), self.now)
        return kernel.step_view(self.workspace, self.place)

    def message(self, sent: Map) -> Map:
        here, is_open = (self.workspace, self.place), sent.get("workspace")
        kernel.require_ai(*here)
        if sent.get("event") is None:
            self.last_message_at = self.now
        else:
            drafts = {panel: as_map(each) for panel, each in as_map(sent.get("drafts")).items()}
            work = LearnerWork(*here, self.events, drafts, self.last_message_at, self.spoken)
            kind = as_map(sent["event"]).get("kind")
            self.spoken = admit_first_word(speaks_up(*self.settings), kind, is_open, work, self.now)
        delivery, since = self.fields.value("open"), kernel.chat_starts_at(*here)
        return {
            "context": kernel.build_ai_context(*here, is_open, self.events, delivery, self.wording),
            "opened": kernel.record_open_panel(*here, is_open, self.fields.value("data_level")),
            "step": kernel.record_step(*here),
            "chat_starts_at": None if since is None else iso_time(since),
        }


_ENDPOINTS: Final[dict[str, Callable[[_Learner, Map], Map]]] = {
    "questions": _Learner.questions,
    "events": _Learner.report,
    "step": _Learner.step,
    "messages": _Learner.message,
}


def perform(fields: Fields) -> Map:
    learner = _Learner(fields)
    answers = [learner.answer(request) for request in fields.each("requests")]
    workspace, place = learner.workspace, learner.place
    context = as_map(as_map(answers[-1] if answers else None).get("context"))
    return {
        "view": kernel.workspace_view(workspace, place if fields.flag("known", True) else None),
        "speaks_up": page_triggers(*learner.settings),
        "answers": answers,
        "events": list(learner.events),
        "done": kernel.is_done(workspace, fields.texts("submitted"), learner.events),
        "by_button": kernel.finishes_by_button(workspace),
        "text": context.get("workspace_view", ""),
    }
