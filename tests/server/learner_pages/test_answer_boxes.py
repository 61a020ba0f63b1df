"""What a learner is told of an answer that cannot be read, or that is equal and not finished."""

import json

import pytest
from playwright.sync_api import expect

from tests.chromium import assert_accessible
from tests.server.learner_pages.sampler import activity, write_sampler
from tests.server.learner_pages.school import press, school
from tests.server.learner_pages.test_activities import check, events_of, visit

FACTOR = {
    "id": "factor",
    "type": "fill",
    "prompt": "Factor $$2x^2-8$$.",
    "answer": {"accept": [r"$$2\left(x+2\right)\left(x-2\right)$$"]},
}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    paths = write_sampler(tmp_path_factory.mktemp("algebra"))
    [path] = (each for each in paths if each.stem == "sampler")
    package = json.loads(path.read_text())
    package["question_sets"].append({"ref": "algebra", "title": "Algebra", "items": [FACTOR]})
    panel = {"type": "questions", "set_ref": "algebra", "tries": 1}
    package["course"]["activities"] += [
        activity("practice", panel | {"id": "practice"}),
        activity("exam", panel | {"id": "exam", "feedback": "end"}),
    ]
    path.write_text(json.dumps(package))
    with school(paths, data_dir=tmp_path_factory.mktemp("data")) as running:
        yield running


def test_the_only_try_outlasts_an_unreadable_and_an_unfinished_answer(page, served):
    visit(page, served, "sampler/practice")
    box = page.get_by_label("Your answer")
    for typed, told in [
        ("2(x2-4", "has not used up a try. Type one expression"),
        ("2(x^2-4)", "equal to the answer, but it is not finished. Factor it completely."),
    ]:
        box.fill(typed)
        press(page, "Check")
        expect(page.get_by_role("alert")).to_contain_text(told)
        expect(box).to_have_value(typed)
    assert_accessible(page)
    box.fill("2(x-2)(x+2)")
    check(page, "Right")
    events = events_of(page, served, "practice")
    assert [e["data"]["attempt"] for e in events if e["type"] == "questions.answer"] == [1]


def test_with_feedback_at_the_end_only_the_results_say_that_it_was_equal(page, served):
    visit(page, served, "sampler/exam")
    page.get_by_label("Your answer").fill("2(x^2-4)")
    check(page, "Answer saved", "Save answer")
    press(page, "See how you did")
    expect(page.locator(".feedback .status")).to_contain_text("Equal, not finished")
    expect(page.locator(".feedback")).to_contain_text("Factor it completely.")
