"""The AI writes first, on the shipped fractions lesson."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from hornbook._io.clock import now
from hornbook.server.learner import first_turn
from tests.chromium import assert_accessible
from tests.endpoint import error
from tests.server.learner_pages.school import PHONE, ask, press, school

LESSON = Path(__file__).parents[3] / "examples/fractions-practice.json"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    package = json.loads(LESSON.read_bytes())
    triggers = {"wrong": {"after": 2}, "quiet": {"minutes": 3}}
    package["course"]["activities"][0]["teaching"]["speaks_up"] = triggers
    (file := tmp_path_factory.mktemp("lesson") / "lesson.json").write_text(json.dumps(package))
    with school([file]) as running:
        yield running


def open_question(page, served):
    page.goto(f"{served.origin}/course/same-size-pieces")
    page.get_by_role("link", name="Practice with hints").click()
    page.get_by_role("button", name="Question 5").click()


def miss(page, *answers):
    for left, answer in zip(("2 tries left", "1 try left"), answers, strict=False):
        page.get_by_label("Your answer").fill(answer)
        press(page, "Check")
        expect(page.get_by_text(left)).to_be_visible()


def test_after_two_misses_the_ai_writes_and_the_page_says_why(page, served, model):
    model.replies.append("How did you get sevenths?")
    open_question(page, served)

    miss(page, "3/7", "3/10")

    for _ in ("now", "after a reload"):
        expect(page.locator(".turn")).to_contain_text("this question is proving tricky")
        expect(page.locator(".turn")).to_contain_text("How did you get sevenths?")
        expect(page.locator(".message")).to_have_count(0)
        assert_accessible(page)
        page.reload()
    ask(page, "i added the tops")
    assert "How did you get sevenths?" in model.asked[-1]


def test_a_silence_is_noticed(page, served, model, monkeypatch):
    page.clock.install()
    open_question(page, served)
    monkeypatch.setattr(first_turn, "now", lambda: now() + 3 * 60_000)

    page.clock.fast_forward("03:06")

    expect(page.locator(".turn")).to_contain_text("it has been quiet")


def test_a_turn_that_fails_leaves_nothing_on_the_page(page, served, model):
    model.replies.append(error(500, "Down"))
    open_question(page, served)

    with page.expect_response("**/messages") as response:
        miss(page, "3/7", "3/10")
    response.value.finished()

    expect(page.locator(".turn")).to_have_count(0)
    expect(page.get_by_role("alert")).to_have_count(0)
    ask(page, "hello")


def test_on_a_phone_the_chat_is_marked_and_stays_shut(device, served, model):
    open_question(page := device(viewport=PHONE), served)

    miss(page, "3/7", "3/10")

    expect(page.locator("#launcher.has-news")).to_be_visible()
    expect(page.get_by_label("Your answer")).to_be_visible()
