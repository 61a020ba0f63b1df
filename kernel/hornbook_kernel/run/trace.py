"""The trace: a record of each step, in the order that they finished."""

from typing import Final

from hornbook_kernel.events import StepFinished
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.trace_form import bounded, excerpt, trace_form
from hornbook_kernel.steps import STEP_TYPES
from hornbook_kernel.values import Map, Value, as_map, as_text, cut, is_number

_INPUT_LENGTH: Final = 16_000
_OUTPUT_LENGTH: Final = 8_000
_ERROR_LENGTH: Final = 500
_CHARGES: Final = frozenset(("model", "usage", "cost"))


class Trace:
    def __init__(self) -> None:
        self.records: list[Value] = []
        self.outputs: Map = {}
        """Each step's latest output as the trace has it, before any shortening."""

    def finished(self, step: Step, scope: Scope, began: int, outcome: Outcome, size: int) -> None:
        """`size` is the output's, or 0 if it has not been measured."""
        kind, output = STEP_TYPES[step.type], outcome.output
        if kind.untraced and isinstance(output, dict):
            output = {key: value for key, value in output.items() if key not in kind.untraced}
        shown = self.outputs[step.id] = trace_form(output)
        short = bounded(shown, _OUTPUT_LENGTH, size if shown == outcome.output else 0)
        if short is not shown and kind.shorten:
            short = kind.shorten(as_map(shown), as_map(short))
        record = self._add(step, scope, began, outcome.survived)
        record["output"] = short
        if isinstance(shown, dict) and not _CHARGES.isdisjoint(shown):
            record |= _charges(shown)
        scope.emit(StepFinished(record))

    def failed(self, step: Step, scope: Scope, began: int, error: str) -> None:
        scope.emit(StepFinished(self._add(step, scope, began, error)))

    def _add(self, step: Step, scope: Scope, began: int, error: str | None) -> Map:
        record: Map = {
            "stepNumber": len(self.records) + 1,
            "nodeId": step.id,
            "nodeType": step.type,
            "path": scope.place.label,
            "status": "completed" if error is None else "failed",
            "input": None if scope.acted_on is None else excerpt(scope.acted_on, _INPUT_LENGTH),
            "output": None,
            "model": None,
            "tokens": None,
            "cost": None,
            "error": None if error is None else cut(error, _ERROR_LENGTH),
            "startedOffsetMs": began - scope.budget.started,
            "durationMs": scope.host.now - began,
        }
        if not scope.place.label:
            del record["path"]
        self.records.append(record)
        return record


def _charges(output: Map) -> Map:
    tokens, cost = as_map(output.get("usage")).get("total"), output.get("cost")
    return {
        "model": as_text(output.get("model")) or None,
        "tokens": tokens if is_number(tokens) else None,
        "cost": cost if is_number(cost) else None,
    }
