"""A job's events as OpenTelemetry spans, when that API is installed.

Spans carry ids, types, models, counts, outcomes and codes. They never carry text that a
learner or a model wrote, and so no error messages, which may quote either.
"""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from hornbook_kernel import __version__
from hornbook_kernel.events import DraftWritten, Event, RoundEnded, StepFinished, StepStarted
from hornbook_kernel.requests import ChatRequest, Request
from hornbook_kernel.trace_records import select_fields
from hornbook_kernel.values import Map, Value, as_map

if TYPE_CHECKING:
    from opentelemetry.trace import Span


def is_recording() -> bool:
    """Whether the host has set up a tracer provider. With none, spans would be wasted work."""
    if not _is_installed():
        return False
    from opentelemetry import trace

    idle = (trace.ProxyTracerProvider, trace.NoOpTracerProvider)
    return not isinstance(trace.get_tracer_provider(), idle)


@cache
def _is_installed() -> bool:
    # Other packages share the `opentelemetry` namespace, and may be there without the API.
    return all(map(find_spec, ("opentelemetry", "opentelemetry.trace")))


class Spans:
    """A span for the run, under the caller's; in it one for each step; in those, each review."""

    def __init__(self) -> None:
        from opentelemetry import trace

        self._trace = trace
        self._tracer = trace.get_tracer("hornbook", __version__)
        self._run = self._tracer.start_span("hornbook.run")
        # Parallel paths can be in one step at once, so each id has a queue.
        self._steps: dict[str, list[Span]] = {}
        self._reviews: dict[str, list[Span]] = {}

    def note(self, event: Event) -> None:
        match event:
            case StepStarted(step=step):
                span = self._begin("hornbook.step", self._run, step=step, type=event.type)
                self._steps.setdefault(step, []).append(span)
            case DraftWritten(step=step):
                self._reviews.setdefault(step, []).append(self._begin_review(step))
            case RoundEnded(step=step, round=ended):
                # A round that needs attention, or whose rewrite failed, had no draft to review.
                waiting = self._reviews.get(step)
                span = waiting.pop(0) if waiting else self._begin_review(step)
                facts = select_fields(ended, "attempt", "source", "verdict")
                self._end(span, ended["verdict"] == "error", **facts)
            case StepFinished(record=record) if self._steps.get(record["nodeId"]):
                span = self._steps[record["nodeId"]].pop(0)
                # Any step's output may have a `model`; only a step that counted tokens means one.
                facts = select_fields(record, "model", "tokens") if record["tokens"] else {}
                self._end(span, record["status"] == "failed", **facts)

    def make_current(self, request: Request) -> AbstractContextManager[object]:
        """Make the span of the review or the step that asks the current one."""
        # A sub-agent's steps have no spans, and their ids begin with that of the calling step.
        step = request.step if self._steps.get(request.step) else request.step.partition("/")[0]
        is_review = isinstance(request, ChatRequest) and request.purpose == "review"
        reviews = self._reviews.get(request.step) if is_review else None
        span, *_ = reviews or self._steps.get(step) or [self._run]
        # A service's exception may quote a learner, so it is not recorded.
        return self._trace.use_span(span, record_exception=False, set_status_on_exception=False)

    def end(self, result: Map) -> None:
        for spans in (*self._reviews.values(), *self._steps.values()):
            while spans:
                spans.pop().end()
        self._end(
            self._run,
            result["status"] == "failed",
            status=result["status"],
            review=result.get("review", result.get("outcome")),
            model_calls=result.get("modelCalls", result.get("model_calls")),
            tokens=as_map(result.get("usage")).get("total"),
            cost=result.get("cost") or None,
            error_code=as_map(result.get("error")).get("code"),
        )

    def _begin_review(self, step: str) -> "Span":
        parent, *_ = self._steps.get(step) or [self._run]
        return self._begin("hornbook.review", parent, step=step)

    def _begin(self, name: str, parent: "Span", **facts: str) -> "Span":
        context = self._trace.set_span_in_context(parent)
        return self._tracer.start_span(name, context, attributes=_attributes(facts))

    def _end(self, span: "Span", failed: bool, **facts: Value) -> None:
        span.set_attributes(_attributes(facts))
        if failed:
            span.set_status(self._trace.StatusCode.ERROR)
        span.end()


def _attributes(facts: Mapping[str, object]) -> dict[str, str | float]:
    known = {name: fact for name, fact in facts.items() if isinstance(fact, str | int | float)}
    return {f"hornbook.{name}": fact for name, fact in known.items()}
