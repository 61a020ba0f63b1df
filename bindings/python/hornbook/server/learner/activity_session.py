"""A known learner at work in an open activity, for the length of one transaction."""

from collections.abc import Sequence
from functools import cached_property
from typing import Final, Literal

from sqlalchemy import Connection

from hornbook._io.clock import now
from hornbook._store import concerns, evidence, sections, work
from hornbook._store.concerns import Writing
from hornbook._store.evidence import Evidence, Origin
from hornbook._store.learners import Learner
from hornbook._store.sections import Section
from hornbook.server.learner import identity
from hornbook.server.learner.visits import LearnerVisit
from hornbook_kernel.classroom.course import Activity, Opening
from hornbook_kernel.classroom.workspace import Panel, StepPosition, is_done, open_panel
from hornbook_kernel.concerns import read_work
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import MIB
from hornbook_kernel.values import Map, Value, as_map, as_whole, json_text

_MOST_RECORDED: Final = 16 * MIB


def section_of(db: Connection, learner: Learner) -> Section | None:
    own = sections.list_in_course(db, learner.course) if learner.section else []
    return next((section for section in own if section.id == learner.section), None)


def opening_for(activity: Activity, section: Section | None) -> Opening:
    own = section.openings.get(activity.key) if section else None
    return activity.opening if own is None else Opening.read(own)


def state_for(visit: LearnerVisit, activity: Activity, section: Section | None) -> str:
    return "open" if visit.finds_all_open else opening_for(activity, section).state(now())


class ActivitySession:
    """Making one refuses a stranger and an activity that is not open, and marks it started."""

    def __init__(self, db: Connection, visit: LearnerVisit) -> None:
        self.db = db
        self.visit = visit
        self.body = visit.body
        self.served = visit.activity
        self.workspace = self.served.workspace
        self.learner = identity.require_learner(db, visit)
        state = state_for(visit, self.served.activity, section_of(db, self.learner))
        if state == "closed":
            raise HornbookError("activity_closed", "This activity has closed.", 403)
        if state != "open":
            raise HornbookError("activity_not_open", "This activity is not open yet.", 403)
        self._progress = as_map(self.read("progress"))
        if not self._progress:
            self.note(started_at=now(), step=0, step_started_at=now(), recorded=0)
        if self.served.activity.done_when == "opened":
            self.finish("opened")

    @property
    def place(self) -> StepPosition:
        return StepPosition(
            as_whole(self._progress["step"]), as_whole(self._progress["step_started_at"])
        )

    @property
    def chat_from(self) -> int | None:
        """When the latest step that starts the chat afresh began."""
        began = self._progress.get("chat_from")
        return None if began is None else as_whole(began)

    @property
    def progress(self) -> Map:
        return {"progress": "done" if self._progress.get("done_at") else "started"}

    @cached_property
    def events(self) -> list[Map]:
        return evidence.events_of(self.db, self.served.place, self.learner.id)

    def panel(self, kind: str) -> Panel:
        return open_panel(self.workspace, self.place, self.body.get("panel"), kind)

    def read(self, part: str) -> Value:
        return work.read(self.db, self.served.place, self.learner.id, part)

    def write(self, part: str, content: Value) -> None:
        work.write(self.db, self.served.place, self.learner.id, part, content)

    def drafts(self) -> Map:
        return work.drafts(self.db, self.served.place, self.learner.id)

    def note(self, **changes: Value) -> None:
        self._progress |= changes
        self.write("progress", self._progress)

    def record(self, events: Sequence[Map]) -> None:
        size = as_whole(self._progress["recorded"]) + len(json_text(list(events)))
        if size > _MOST_RECORDED:
            message = "There is no room to save more work in this activity. Tell your teacher."
            raise HornbookError("record_full", message, 409)
        learner = self.learner
        piece = Evidence.record(self.served.place, learner.id, learner.section, events)
        evidence.add(self.db, [piece], Origin("try_out" if learner.trying else "page"))
        self.note(recorded=size)
        if "events" in vars(self):
            self.events.extend(events)

    def read_for_concern(
        self, source: Literal["answer", "draft", "note"], part: str, text: str, before: str = ""
    ) -> None:
        """Mark work for an adult if saving `text` over `before` raises a concern (CONC-19)."""
        found = read_work(text, before, self.visit.snapshot.safety.phrases)
        if found and not self.learner.trying:
            writing = Writing(
                activity=self.served.place,
                learner=self.learner.id,
                source=source,
                part=part,
                words=found.passage,
                at=now(),
            )
            concern = found.concern
            told: Map = {"level": concern.level, "kinds": [*concern.kinds], "by": ["words"]}
            concerns.add_for_work(self.db, writing, told)

    def finish(self, how: str) -> None:
        if not self._progress.get("done_at"):
            self.note(done_at=now(), done_by=how)

    def finish_if_done(self) -> None:
        if self.served.activity.done_when == "auto" and not self._progress.get("done_at"):
            drafts = self.drafts().items()
            handed_in = [panel for panel, draft in drafts if as_map(draft)["submitted_at"]]
            if is_done(self.workspace, handed_in, self.events):
                self.finish("work")
