"""Runs, steps and reviews as OpenTelemetry spans."""

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

import hornbook
from tests.graphs import CHECKED_TUTOR, CONTEXT, TUTOR, blurts_then_hints


@pytest.fixture
def finished_spans(monkeypatch):
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)
    return exporter.get_finished_spans


def test_reviews_nest_in_steps_in_the_run_in_the_callers_span(finished_spans):
    with trace.get_tracer("host").start_as_current_span("request"):
        hornbook.run_agent(CHECKED_TUTOR, context=CONTEXT, services={"chat": blurts_then_hints})

    spans = finished_spans()
    names = {span.context.span_id: span.name for span in spans}
    assert [(span.name, names[span.parent.span_id]) for span in spans if span.parent] == [
        *[("hornbook.review", "hornbook.step")] * 2,
        *[("hornbook.step", "hornbook.run")] * 2,
        ("hornbook.run", "request"),
    ]
    assert [span.attributes["hornbook.verdict"] for span in spans[:2]] == ["fail", "pass"]
    assert spans[-2].attributes["hornbook.review"] == "passed"


def test_no_span_holds_what_a_learner_or_a_model_wrote(finished_spans):
    def failing(request):
        raise ValueError(request.messages[-1]["content"])

    hornbook.run_agent(
        CHECKED_TUTOR, "my dog", context=CONTEXT, services={"chat": blurts_then_hints}
    )
    with pytest.raises(hornbook.RunError, match="my dog"):
        hornbook.run_agent(TUTOR, "my dog", services={"chat": failing})

    exported = "".join(span.to_json() for span in finished_spans())
    assert "provider_error" in exported
    assert not [
        text for text in ("dog", "big", "Too direct", "cut into", "5/6") if text in exported
    ]


def test_a_closed_stream_ends_its_spans(finished_spans):
    with hornbook.stream_agent(TUTOR, services={"chat": lambda _: "Hi"}) as stream:
        next(stream)

    step, run = finished_spans()
    assert (step.name, run.attributes["hornbook.status"]) == ("hornbook.step", "cancelled")


@pytest.mark.parametrize("how", ["sync", "overlap", "async", "stream"])
def test_a_hosts_own_spans_nest_under_the_step_or_review_that_asked(finished_spans, how):
    def chat(request):
        with trace.get_tracer("host").start_as_current_span(request.purpose):
            return "PASS" if request.purpose == "review" else "What could both be cut into?"

    async def chat_async(request):
        return chat(request)

    def chat_in_pieces(request):
        yield chat(request)

    service = {"async": chat_async, "stream": chat_in_pieces}.get(how, chat)
    hornbook.run_agent(
        CHECKED_TUTOR, context=CONTEXT, services={"chat": service}, overlap=how == "overlap"
    )

    spans = finished_spans()
    names = {span.context.span_id: span.name for span in spans}
    own = [span for span in spans if not span.name.startswith("hornbook.")]
    assert [(span.name, names[span.parent.span_id]) for span in own] == [
        ("write", "hornbook.step"),
        ("review", "hornbook.review"),
    ]
