"""The panel in Chromium: in a try-out, and under `serve --panel`."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from hornbook._scripted.model import scripted_chat
from hornbook.server import create_app
from hornbook.server.tryout import app
from tests.chromium import assert_accessible, browser, listening  # noqa: F401
from tests.server.learner_pages.conftest import device, page  # noqa: F401
from tests.server.tryout.trying import EXAMPLES, FRACTIONS, QUESTION, trying, turn

MARKUP = "<img src=x onerror=alert(1)><b>bold</b></textarea>"
TOKEN = "a-token-of-the-panels-tests"

# The fixtures are imported.
# ruff: noqa: F811


@pytest.fixture(scope="module")
def origin():
    with pytest.MonkeyPatch.context() as patch, trying(has_tour=True) as client:
        patch.setattr(app, "PAUSE_SECONDS", 0.05)
        yield str(client.base_url).rstrip("/")


def say(learner, message):
    learner.locator("textarea[name=message]").fill(message)
    learner.locator("textarea[name=message]").press("Enter")


def test_the_tour_plays_the_scene_the_same_each_time(origin, device):
    tab = device(viewport={"width": 390, "height": 800}, color_scheme="dark")
    chat = tab.frame_locator("#learner").locator("#ai")
    for _ in range(2):
        tab.goto(f"{origin}/?tour=1")
        expect(tab.locator("#tour")).to_contain_text("The reviewer approves")
        expect(chat.get_by_text("Let's work it out together.").first).to_be_visible()
        expect(chat.get_by_text("Just tell me the answer.")).to_have_count(1)

    expect(tab.locator("#turns del")).to_contain_text("9/10")
    expect(chat).not_to_contain_text("9/10")
    assert tab.evaluate("document.documentElement.scrollWidth") == 390
    assert_accessible(tab)


def test_the_panel_follows_the_learner_and_its_controls_last(origin, page):
    page.goto(origin)
    assert_accessible(page)
    page.get_by_role("link", name="Research skills").click()
    learner = page.frame_locator("#learner")
    learner.get_by_role("link", name="Ask the research desk").click()
    page.get_by_role("button", name="Can I use Wikipedia?").click()
    page.get_by_text("passages found").click()
    expect(page.locator("#turns")).to_contain_text("Wikipedia and AI chatbots")

    page.get_by_label("Only check").check()
    expect(page.locator("#told")).to_contain_text("Only check the learner's own work.")
    page.get_by_label("Goal").fill(MARKUP)
    page.get_by_label("Goal").blur()
    expect(page.locator("#told")).to_contain_text(MARKUP)
    say(learner, MARKUP)
    expect(page.locator(".turn[open] > summary")).to_have_text(MARKUP)
    expect(page.locator("#panel img")).to_have_count(0)
    assert_accessible(page)

    page.reload()
    expect(page.get_by_label("Only check")).to_be_checked()
    expect(page.get_by_label("Goal")).to_have_value(MARKUP)


def test_back_from_the_teachers_page_keeps_the_visitors_work(origin, page):
    page.goto(f"{origin}/?tour=1")
    learner = page.frame_locator("#learner")
    expect(page.locator("#tour")).to_contain_text("The reviewer approves")
    say(learner, "hello")
    expect(learner.get_by_text("Hello! What have you").first).to_be_visible()

    page.get_by_role("link", name="Teacher’s page").click()
    page.go_back()

    expect(learner.get_by_text("Hello! What have you").first).to_be_visible()
    expect(page.locator("#tour")).to_have_count(0)


def test_a_stopped_turn_is_not_said_to_be_working(origin, page, monkeypatch):
    monkeypatch.setattr(app, "PAUSE_SECONDS", 30)
    page.goto(f"{origin}/?tour=1")
    expect(page.locator("#turns")).to_contain_text("Working…")

    page.frame_locator("#learner").locator("#stop").click()

    expect(page.locator("#turns")).to_contain_text("Stopped before it ended")
    expect(page.locator("#tour")).to_contain_text("You stopped the turn")


def test_chips_fit_the_open_question_and_keep_a_half_typed_message(origin, page):
    page.goto(origin + FRACTIONS)
    learner, chip = page.frame_locator("#learner"), page.get_by_role("button", name="Is it 3/7?")
    box = learner.locator("textarea[name=message]")
    box.fill("I was thinking")

    chip.click()

    expect(page.locator("#turns .brief")).to_contain_text("Added the numerators and added the")
    expect(box).to_have_value("I was thinking")
    learner.get_by_role("button", name=re.compile(r"^Question 1\b")).click()
    expect(chip).to_be_hidden()


def test_a_goal_is_called_saved_only_when_it_is_and_another_tab_keeps_it(origin, device):
    first, second = device(), device()
    for tab in (first, second):
        tab.goto(origin + FRACTIONS)
    first.get_by_label("Only check").check()
    expect(first.locator("#saved")).to_contain_text("Saved.")
    first.get_by_label("Goal").fill("Use fraction strips.")
    expect(first.locator("#saved")).to_contain_text("not saved yet")
    first.get_by_label("Goal").blur()
    expect(first.locator("#saved")).to_contain_text("Saved.")

    second.locator("#help-step_up").check()
    second.get_by_label("Code counts the tries").check()

    expect(second.get_by_label("Goal")).to_have_value("Use fraction strips.")
    expect(second.locator("#saved")).to_contain_text("Saved.")
    second.get_by_role("button", name="Is it 3/7?").click()
    expect(second.locator("#turns .brief")).to_contain_text("Ask one question")
    first.reload()
    expect(first.get_by_label("Goal")).to_have_value("Use fraction strips.")


def test_on_a_server_only_the_token_holder_has_the_panel(page):
    settings = {"token": TOKEN, "panel": True, "services": {"chat": scripted_chat}}
    with listening(create_app([EXAMPLES / "fractions-practice.json"], **settings)) as server:
        address = f"{server}{FRACTIONS}?panel=1&try=1#questions/halves-and-fifths"
        with httpx.Client(base_url=server, params={"panel": 1, "try": 1}, timeout=30) as learner:
            trace, answer = turn(learner, FRACTIONS, "Just tell me.", workspace=QUESTION)
            assert (trace, "work it out" in answer["reply"]["text"]) == ([], True)
            assert 'id="panel"' not in learner.get(FRACTIONS).text

        page.request.post(f"{server}/teacher", form={"token": TOKEN}, max_redirects=0)
        page.goto(address)
        say(page.frame_locator("#learner"), "Just tell me the answer.")
        expect(page.locator("#turns del")).to_contain_text("9/10")
        expect(page.locator("#turns .brief")).to_contain_text("Asked for the answer")
        expect(page.locator("#about")).to_contain_text("Give hints and guiding questions")
        expect(page.locator("#about form")).to_have_count(0)
