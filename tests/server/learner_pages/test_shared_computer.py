"""One pupil after another at the same browser, in courses with no setting for it."""

import pytest
from playwright.sync_api import expect

from hornbook._store import learners
from tests.chromium import assert_accessible
from tests.server.learner_pages.school import (
    ask,
    come_back,
    enter_code,
    join_by_code,
    own_code,
    press,
    say,
    school,
    wait_until_sent,
)

QUESTION = "Were you the last to use this page?"


def write_an_essay(page, served, course="sampler"):
    """Gives the new learner's code."""
    page.goto(f"{served.origin}/course/{course}/story")
    page.get_by_label("Draft").fill("My secret essay.")
    ask(page, "My secret question")
    return own_code(page)


def sign_out(page):
    press(page, "Not you?")
    press(page, "Sign out")


def stored(page):
    return page.evaluate("JSON.stringify([{...localStorage}, {...sessionStorage}])")


@pytest.mark.parametrize("tab", ["the same", "a new one"])
@pytest.mark.parametrize("address", ["sampler", "sampler/story"])
def test_a_returning_browser_asks_before_it_shows_anything(page, served, tab, address):
    code = write_an_essay(page, served)
    page = page if tab == "the same" else page.context.new_page()
    page.goto(f"{served.origin}/course/{address}")
    for _ in ("at first", "after a reload"):
        expect(page.get_by_role("dialog")).to_contain_text(QUESTION)
        assert [each for each in ("secret", code) if each in page.content()] == []
        page.reload()
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_contain_text(QUESTION)
    assert_accessible(page)
    press(page, "Yes, it’s me")
    assert own_code(page) == code
    page.reload()
    expect(page.get_by_role("button", name="Not you?")).to_be_visible()


def test_a_page_that_is_left_open_asks_again(page, served):
    page.clock.install()
    write_an_essay(page, served)
    page.clock.fast_forward("01:01:00")
    expect(page.get_by_role("dialog")).to_contain_text(QUESTION)
    expect(page.get_by_label("Draft")).to_be_hidden()
    page.keyboard.type("  \n")
    press(page, "Yes, it’s me")
    expect(page.get_by_label("Draft")).to_have_value("My secret essay.")


@pytest.mark.parametrize("address", ["course/sampler", "course/sampler/story", "chat/plain"])
def test_leaving_from_any_page_clears_every_course_and_chat(page, served, address):
    codes = [write_an_essay(page, served, course) for course in ("sampler", "listed")]
    page.goto(f"{served.origin}/chat/plain")
    ask(page, "My secret chat")
    page.get_by_label("Your message").fill("My secret thought")
    visitor = page.evaluate("localStorage['viable-chat:visitor']")
    come_back(page, f"{served.origin}/{address}")
    with page.expect_navigation():
        sign_out(page)
    wait_until_sent(page)

    for other in ("course/listed/story", "chat/plain"):
        page.goto(f"{served.origin}/{other}")
        expect(page.get_by_label("Your message")).to_be_enabled()
        assert [each for each in ("secret", *codes) if each in page.content()] == []
    assert "secret" not in stored(page)
    for course in ("sampler", "listed"):
        old = page.request.post(
            f"{served.origin}/course/{course}/story/history", data={"visitor": visitor}
        )
        assert old.json()["error"]["code"] == "join_required"


def test_a_tab_left_open_is_cleared_and_its_last_words_are_kept(page, device, served):
    code = write_an_essay(page, served)
    come_back(other := page.context.new_page(), home := f"{served.origin}/course/sampler")
    page.get_by_label("Draft").fill("My secret essay. Its end.")
    sign_out(other)
    # The tab may be sent away twice, so this waits for the result and not for one navigation.
    expect(page.get_by_label("Draft")).to_have_count(0)
    expect(page.locator("body")).not_to_contain_text("secret")
    # Signing out is sent after the work. Both tabs send that work, so one may still keep a copy.
    other.wait_for_function(
        "() => !Object.entries(localStorage).some(([key, write]) =>"
        " key.startsWith('hornbook:outbox:') && JSON.parse(write).name === 'leave')"
    )
    enter_code(elsewhere := device(), home, code)
    elsewhere.get_by_role("link", name="Story").click()
    expect(elsewhere.get_by_label("Draft")).to_have_value("My secret essay. Its end.")


def test_work_left_offline_reaches_its_own_learner_and_not_the_next(page, device, served):
    code, home = write_an_essay(page, served), f"{served.origin}/course/sampler"
    is_cut = True
    page.route(
        "**/story/*",
        lambda route: (
            route.abort() if is_cut and "secret" in route.request.post_data else route.fallback()
        ),
    )
    page.context.set_offline(True)
    page.get_by_label("Draft").fill("My secret essay. Its end.")
    say(page, "My last secret")
    sign_out(page)
    expect(page.get_by_role("heading")).to_have_text("You are signed out")
    assert "secret" not in page.content()
    page.context.set_offline(False)

    assert own_code(page) != code
    assert "kept on this device" not in page.content()
    page.get_by_role("link", name="Story").click()
    expect(page.get_by_label("Draft")).to_have_value("")
    page.get_by_label("Draft").fill("The next pupil’s.")
    ask(page, "The next question")
    assert "secret" not in page.content()
    is_cut = False
    wait_until_sent(page)
    page.reload()
    expect(page.get_by_label("Draft")).to_have_value("The next pupil’s.")
    expect(page.locator(".message .said")).to_have_text(["The next question"])

    enter_code(elsewhere := device(), home, code)
    elsewhere.get_by_role("link", name="Story").click()
    expect(elsewhere.get_by_label("Draft")).to_have_value("My secret essay. Its end.")
    expect(elsewhere.locator(".message .said")).to_have_text(
        ["My secret question", "My last secret"]
    )


def test_behind_a_proxy_unsent_work_waits_for_its_own_learner(device, sampler_files):
    with school(sampler_files[1:2], learner_header="X-User") as served:
        page, address = device(), f"{served.origin}/course/sampler/story"
        page.set_extra_http_headers({"X-User": "ada"})
        page.goto(address)
        expect(page.get_by_label("Your message")).to_be_enabled()
        page.set_extra_http_headers({"X-User": "bo"})
        page.get_by_label("Draft").fill("Ada’s essay.")
        for user, essay in (("bo", ""), ("ada", "Ada’s essay.")):
            page.set_extra_http_headers({"X-User": user})
            page.goto(address)
            expect(page.get_by_label("Draft")).to_have_value(essay)
        expect(page.locator(".saving")).to_have_text("Saved")


def test_a_pupil_who_comes_by_an_activitys_link_is_shown_their_code(page, served):
    page.goto(f"{served.origin}/course/sampler/quiz")
    code = own_code(page)
    page.reload()
    expect(page.get_by_text("Your code is")).to_contain_text(code)
    press(page, "I’ve written it down")
    page.reload()
    expect(page.locator("#desk")).to_be_visible()
    expect(page.get_by_text("Your code is")).to_have_count(0)
    page.locator("#home").click()
    expect(page.locator(".learner .own-code")).to_have_text(code)


def test_a_course_with_a_class_list_asks_for_its_codes(device, sampler_files, tmp_path):
    apps = []
    with school(sampler_files, lambda app: apps.append(app) or app, data_dir=tmp_path) as served:
        early, page = device(), device()
        write_an_essay(early, served, "listed")
        store = apps[0].state.store
        card = store.run_now(learners.create, "listed", "Mia Reyes", listed=True)

        page.goto(f"{served.origin}/course/listed/story")
        join_by_code(page, card.code)

        expect(page.locator("#who bdi")).to_have_text("Mia Reyes")
        assert len(store.run_now(learners.list_in_course, "listed")) == 2
        early.reload()
        expect(early.get_by_label("Draft")).to_have_value("My secret essay.")


def test_a_listed_pupils_work_is_shown_again_only_for_their_code(page, sampler_files, tmp_path):
    apps = []
    with school(sampler_files, lambda app: apps.append(app) or app, data_dir=tmp_path) as served:
        store, address = apps[0].state.store, f"{served.origin}/course/listed/story"
        mia, tom = (
            store.run_now(learners.create, "listed", name, listed=True) for name in ("Mia", "Tom")
        )
        page.goto(address)
        join_by_code(page, mia.code)
        page.get_by_label("Draft").fill("My secret essay.")

        page.goto(address)
        join_by_code(page, "AAAA-AAAA")
        expect(page.get_by_role("dialog")).to_contain_text("That code is not right.")
        expect(page.get_by_role("button", name="Yes, it’s me")).to_have_count(0)
        assert "secret" not in page.content()
        assert_accessible(page)
        join_by_code(page, mia.code.lower())
        expect(page.get_by_label("Draft")).to_have_value("My secret essay.")

        page.goto(address)
        join_by_code(page, tom.code)
        page.get_by_role("link", name="Story").click()
        expect(page.locator("#who bdi")).to_have_text("Tom")
        expect(page.get_by_label("Draft")).to_have_value("")
