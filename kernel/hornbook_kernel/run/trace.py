"""The trace: a record of each step, in the order that they finished."""

from typing import Final

from hornbook_kernel.events import StepFinished
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Step
from hornbook_kernel.step_protocol.trace_form import bounded, excerpt, trace_form
from hornbook_kernel.steps import STEP_TYPES
from hornbook_kernel.values import Map, Value, as_map, as_text, cut, is_number

_INPUT_LENGTH: Final = 16_000
_OUTPUT_LENGTH: Final = 8_000
_ERROR_LENGTH: Final = 500


class Trace:
    def __init__(self) -> None:
        self.records: list[Value] = []

    def add(self, step: Step, scope: Scope, began: int, output: Value, error: str | None) -> None:
        shown = traced(step, output)
        fields = as_map(shown)
        tokens, cost = as_map(fields.get("usage")).get("total"), fields.get("cost")
        record: Map = {
            "stepNumber": len(self.records) + 1,
            "nodeId": step.id,
            "nodeType": step.type,
        }
        if scope.place.label:
            record["path"] = scope.place.label
        record |= {
            "status": "completed" if error is None else "failed",
            "input": None if scope.acted_on is None else excerpt(scope.acted_on, _INPUT_LENGTH),
            "output": _shortened(step, shown),
            "model": as_text(fields.get("model")) or None,
            "tokens": tokens if is_number(tokens) else None,
            "cost": cost if is_number(cost) else None,
            "error": None if error is None else cut(error, _ERROR_LENGTH),
            "startedOffsetMs": began - scope.budget.started,
            "durationMs": scope.now - began,
        }
        self.records.append(record)
        scope.emit(StepFinished(record))


def traced(step: Step, output: Value) -> Value:
    """A step's output as the trace has it, before any shortening."""
    untraced = STEP_TYPES[step.type].untraced
    if untraced and isinstance(output, dict):
        output = {key: value for key, value in output.items() if key not in untraced}
    return trace_form(output)


def _shortened(step: Step, output: Value) -> Value:
    short = bounded(output, _OUTPUT_LENGTH)
    shorten = STEP_TYPES[step.type].shorten
    if short is output or shorten is None:
        return short
    return shorten(as_map(output), as_map(short))
