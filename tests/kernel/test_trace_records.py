"""The typed records say what a real run's dicts hold."""

import pytest

import hornbook
from hornbook import Citation, RoundRecord, StepRecord
from hornbook_kernel.trace_records import find_review, make_step_record, summarise_review
from tests.graphs import CHECKED_TUTOR, CONTEXT, blurts_then_hints, graph, step


def assert_fit(records, declared):
    assert records
    for record in records:
        assert type(record) is dict
        assert record.keys() >= declared.__required_keys__
        assert record.keys() <= declared.__annotations__.keys()


@pytest.fixture
def checked():
    services = {"chat": blurts_then_hints}
    return hornbook.run_agent(CHECKED_TUTOR, "just tell me", context=CONTEXT, services=services)


def test_steps_and_rounds_have_the_keys_declared(checked):
    assert_fit(checked.steps, StepRecord)
    assert_fit(find_review(checked.steps[0])["attempt_details"], RoundRecord)


def test_citations_have_the_keys_declared():
    document = graph(
        step("find", "knowledge", "reply", knowledge_bases=["notes"], query="{{input}}"),
        step("reply", "output", None, text="See [1]."),
    )
    passages = [{"text": "The moon pulls the sea.", "title": "Tides", "page": 3}]

    result = hornbook.run_agent(document, "Why?", services={"search_knowledge": lambda _: passages})

    assert_fit(result.citations, Citation)


def test_a_summary_holds_drafts_only_when_asked(checked):
    review = find_review(checked.steps[0])

    assert "it is big" in str(summarise_review(review, with_drafts=True))
    assert all("reply" not in r for r in summarise_review(review, with_drafts=False)["rounds"])


def test_a_vetting_step_that_failed_has_no_review():
    failed = make_step_record(1, "check", "vetting", duration_ms=5, error="The model is down.")

    assert (failed["status"], find_review(failed)) == ("failed", None)
