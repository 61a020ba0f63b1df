"""A run's steps as `run_agent` gives them, without drafts; and back, for `suggest_changes`."""

from typing import Final

from hornbook._mcp.arguments import Json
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
_ROUND_KEYS: Final = ("attempt", "source", "verdict", "feedback")


def brief_step(step: Json) -> Json:
    brief = {name: step[key] for name, key in _STEP_NAMES.items() if step.get(key) is not None}
    if step["nodeType"] == "vetting" and "outcome" in (review := step.get("output") or {}):
        brief["vetting"] = {
            "outcome": review["outcome"],
            "stop_reason": review["stop_reason"],
            "rounds": [
                {key: each.get(key) for key in _ROUND_KEYS} for each in review["attempt_details"]
            ],
        }
    return brief


def as_trace(run: Map) -> Map:
    """A run in either shape, with its reviews where a whole trace has them."""
    steps = [as_map(step) for step in as_list(run.get("steps"))]
    return {"output": {"text": run.get("reply")}, **run, "steps": list(map(_whole_step, steps))}


def _whole_step(step: Map) -> Map:
    if not (review := as_map(step.get("vetting"))):
        return step
    return {"nodeType": "vetting", "output": review | {"attempt_details": review.get("rounds")}}
