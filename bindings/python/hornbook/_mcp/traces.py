"""A run's steps as `run_agent` gives them, without drafts; and back, for `suggest_changes`."""

from typing import Final

from hornbook_kernel.trace_records import (
    StepRecord,
    find_review,
    make_review_step,
    select_fields,
    summarise_review,
)
from hornbook_kernel.values import Map, as_list, as_map

_STEP_NAMES: Final = {
    "step": "stepNumber",
    "id": "nodeId",
    "type": "nodeType",
    "status": "status",
    "ms": "durationMs",
    "model": "model",
    "tokens": "tokens",
    "error": "error",
}


def brief_step(step: StepRecord) -> Map:
    fields = select_fields(step, **_STEP_NAMES)
    brief: Map = {name: value for name, value in fields.items() if value is not None}
    if review := find_review(step):
        brief["vetting"] = summarise_review(review, with_drafts=False)
    return brief


def as_trace(run: Map) -> Map:
    """A run in either shape, with its reviews where a whole trace has them."""
    steps = [as_map(step) for step in as_list(run.get("steps"))]
    return {"output": {"text": run.get("reply")}, **run, "steps": list(map(_whole_step, steps))}


def _whole_step(step: Map) -> Map:
    if not (review := as_map(step.get("vetting"))):
        return step
    return make_review_step(review | {"attempt_details": review.get("rounds")})
