"""The trace: a record of each step, in the order that they finished."""

from typing import Final

from hornbook_kernel.events import StepFinished
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.trace_form import bounded, excerpt, trace_form
from hornbook_kernel.steps import STEP_TYPES
from hornbook_kernel.trace_records import StepRecord, make_step_record, record_json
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
        """Record a step that finished. `size` is its output's, or 0 if that was not measured."""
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
            record_json(record).update(_charges(shown))
        scope.emit(StepFinished(record))

    def failed(self, step: Step, scope: Scope, began: int, error: str) -> None:
        scope.emit(StepFinished(self._add(step, scope, began, error)))

    def _add(self, step: Step, scope: Scope, began: int, error: str | None) -> StepRecord:
        record = make_step_record(
            len(self.records) + 1,
            step.id,
            step.type,
            path=scope.place.label,
            acted_on=None if scope.acted_on is None else excerpt(scope.acted_on, _INPUT_LENGTH),
            error=None if error is None else cut(error, _ERROR_LENGTH),
            started_offset_ms=began - scope.budget.started,
            duration_ms=scope.host.now - began,
        )
        self.records.append(record_json(record))
        return record


def _charges(output: Map) -> Map:
    tokens, cost = as_map(output.get("usage")).get("total"), output.get("cost")
    return {
        "model": as_text(output.get("model")) or None,
        "tokens": tokens if is_number(tokens) else None,
        "cost": cost if is_number(cost) else None,
    }
