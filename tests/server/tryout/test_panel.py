"""The panel in Chromium: in a try-out, and under `serve --panel`."""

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
