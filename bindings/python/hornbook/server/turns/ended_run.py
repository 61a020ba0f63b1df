"""A run that has ended, as it is kept: to be read back, and as evidence."""

from dataclasses import dataclass
from typing import Final

from hornbook._api.results import RunError, RunResult, result_fields
from hornbook._store.evidence import Evidence
from hornbook.server.turns.turn_request import TurnRequest
from hornbook_kernel.classroom.course.findings import findings
from hornbook_kernel.teaching.turn_records import turn_fields
from hornbook_kernel.trace_records import (
    ReviewRecord,
    StepRecord,
    find_review,
    make_input_step,
    make_review_step,
    record_json,
    select_fields,
    summarise_review,
)
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, export, iso_time

_STEP_KEYS: Final = {
    "step_number": "stepNumber",
    "node_id": "nodeId",
    "node_type": "nodeType",
    "status": "status",
    "duration_ms": "durationMs",
    **{key: key for key in ("model", "tokens", "cost", "error")},
}


@dataclass(frozen=True)
class EndedRun:
    id: str
    place: str
    conversation_id: str | None
    turn_request: TurnRequest
    learner: str | None
    started: int
    ended: int = 0
    turn_index: int = 0

    def completed(self, result: RunResult) -> Map:
        attachments = [_kept_attachment(attachment) for attachment in result.attachments]
        output: Map = {"text": result.text, "attachments": attachments, "data": result.data}
        if result.citations:
            output["citations"] = [record_json(each) for each in result.citations]
        return self._kept("completed", result.steps, result.cost) | {
            "output": output,
            "review": result.review,
            "usage": {"total": result.usage["total"]},
        }

    def failed(self, error: RunError) -> Map:
        return self._kept("failed", error.steps, error.cost) | {"error": {"code": error.code}}

    def as_run(self, result: RunResult, with_every_step: bool = False) -> Map:
        """The run as `view` and `suggest` read it."""
        message = self.turn_request.message
        reviews = _find_reviews(result.steps)
        if with_every_step:
            steps = [record_json(step) for step in result.steps]
        else:
            # The Input step's own record also has the history and the context.
            steps = [make_input_step(message), *(record_json(step) for step, _ in reviews)]
        outcomes = [review["outcome"] for _, review in reviews]
        if result.review == "attention" and "attention" not in outcomes:
            # An endpoint's filter raised it, and a teacher's page looks only at reviews.
            flag: Map = {"outcome": "attention", "content": result.text, "attempt_details": []}
            steps.append(make_review_step(flag, message))
        return {
            "run_id": self.id,
            "label": " ".join(filter(None, (self.learner, iso_time(self.started)))),
            **result_fields(result, "agent", "activity", "teaching", "usage"),
            "started_at": iso_time(self.started),
            "output": {"text": result.text},
            "steps": steps,
            **({} if result.brief is None else {"brief": result.brief}),
        }

    def as_turn(self, result: RunResult, first_output_ms: int, step: Value = None) -> Map:
        """The turn as a learner's record holds it. `step` is the activity's step, if it has one."""
        found = findings(result.data)
        reviews = [as_map(record["output"]) for record, _ in _find_reviews(result.steps)]
        taught = turn_fields(result.brief or {}, reviews[-1] if reviews else {}, step)
        heard = [*as_list(found.get("misconceptions")), *as_list(taught.get("misconceptions"))]
        return {
            "run_id": self.id,
            "started_at": iso_time(self.started),
            "conversation_id": self.conversation_id,
            "turn_index": self.turn_index,
            "message": self.turn_request.message,
            "reply": result.text,
            "first_output_ms": first_output_ms,
            **({} if result.review == "not_checked" else {"vetting": result.review}),
            **export(found | taught | ({"misconceptions": heard} if heard else {})),
        }

    def evidence(self, place: str, run: Map, turn: Map, group: str | None) -> list[Evidence]:
        """A record needs a learner."""
        kept = [Evidence("run", place, self.learner, self.ended, run)]
        if self.learner:
            kept.append(Evidence.record(place, self.learner, group, turns=[turn]))
        return kept

    def _kept(self, status: str, steps: list[StepRecord], cost: float | None) -> Map:
        return {
            "object": "agent.run",
            "id": self.id,
            "agent": self.place,
            "conversation_id": self.conversation_id,
            **({"user": self.turn_request.user} if self.turn_request.user else {}),
            "status": status,
            **self._times(),
            "cost": cost or 0,
            "trace": self.trace(steps),
        }

    def _times(self) -> Map:
        times = {"started_at": iso_time(self.started), "completed_at": iso_time(self.ended)}
        return times | {"duration_ms": self.ended - self.started}

    def trace(self, steps: list[StepRecord]) -> Map:
        return self._times() | {
            "steps": [select_fields(step, **_STEP_KEYS) for step in steps],
            "vetting": [_review_json(step, review) for step, review in _find_reviews(steps)],
        }


def _find_reviews(steps: list[StepRecord]) -> list[tuple[StepRecord, ReviewRecord]]:
    return [(step, review) for step in steps if (review := find_review(step))]


def _review_json(step: StepRecord, review: ReviewRecord) -> Map:
    return {
        **select_fields(step, step_number="stepNumber", node_id="nodeId"),
        "attempts": review["attempts"],
        **summarise_review(review, with_drafts=True),
    }


def _kept_attachment(attachment: Value) -> Value:
    if isinstance(attachment, dict) and as_text(attachment.get("url")).startswith("data:"):
        return attachment | {"url": None, "not_kept": True}
    return attachment
