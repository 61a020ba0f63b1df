"""Work is never lost or doubled, whatever the connection, the learner's fingers or devices do."""

import random
import re
from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect

from hornbook.server.learner.limits import Limits
from tests.chromium import assert_accessible
from tests.endpoint import error
from tests.server.learner_pages.sampler import LAB
from tests.server.learner_pages.school import (
    MARKUP,
    ask,
    come_back,
    enter_code,
    held,
    own_code,
    press,
    say,
    wait_until_sent,
)

LAB_PAGE = Path(__file__).parents[3] / "examples/files/density-lab.html"
REPLY = "What do you notice?"
CHATS = ["chat/plain", "course/sampler/talk"]


@pytest.fixture
def two_devices(device, served):
    """Gives one learner's laptop and phone, both at this activity."""

    def open(key, prepare=lambda _: None):
        laptop, phone, home = device(), device(), f"{served.origin}/course/sampler"
        laptop.goto(home)
        enter_code(phone, home, own_code(laptop))
        for page in (laptop, phone):
            prepare(page)
            page.get_by_role("link", name=key.capitalize(), exact=True).click()
            expect(page.locator("#desk")).to_be_visible()
        return laptop, phone

    return open


def expect_messages(page, *messages):
    expect(page.locator(".message .said")).to_have_text(list(messages))
    expect(page.get_by_role("button", name="Copy")).to_have_count(len(messages))


def write(page, text, status="Saved"):
    page.get_by_label("Draft").fill(text)
    page.get_by_label("Draft").blur()
    expect(page.locator(".saving")).to_contain_text(status)


def lose_the_answer(route):
    if "write_id" not in route.request.post_data:
        return route.fallback()
    route.fetch()
    return route.abort()


@pytest.mark.parametrize("address", CHATS)
def test_messages_sent_offline_arrive_in_order_in_one_conversation(page, served, model, address):
    page.goto(f"{served.origin}/{address}")
    expect(page.get_by_label("Your message")).to_be_enabled()
    page.context.set_offline(True)
    for message in ("First", "Second"):
        expect(say(page, message)).to_contain_text("kept on this device")
    page.context.set_offline(False)
    say(page, "Third")
    expect_messages(page, "First", "Second", "Third")
    page.reload()
    expect_messages(page, "First", "Second", "Third")
    assert len(model.asked) == 3
    assert "First" in model.asked[-1]


@pytest.mark.parametrize("address", CHATS)
def test_a_stopped_turn_holds_nothing_up_and_is_there_once(page, served, model, address):
    page.goto(f"{served.origin}/{address}")
    ask(page, "Hello")
    with held("Too late") as hangs:
        model.replies.append(hangs)
        expect(say(page, "Help")).to_contain_text("Thinking")
        press(page, "Stop")
        page.reload()
        press(page, "Try again")
        # The model has yet to answer the turn that was stopped.
        expect(page.locator(".turn .rich")).to_have_text([REPLY, REPLY], timeout=60_000)
    page.reload()
    expect_messages(page, "Hello", "Help")
    expect(page.locator(".turn .rich")).to_have_text([REPLY, REPLY])


@pytest.mark.parametrize("then", ["Try again", "reload"])
def test_a_turn_that_was_stopped_too_late_is_there_once(page, served, model, then):
    page.goto(f"{served.origin}/course/sampler/talk")
    answered = []
    page.route("**/messages", lambda route: answered.append(route.fetch()), times=1)
    say(page, "Help")
    while not answered:
        page.wait_for_timeout(50)
    press(page, "Stop")
    page.reload() if then == "reload" else press(page, then)
    expect_messages(page, "Help")
    assert len(model.asked) == 1


def test_a_message_that_the_model_failed_on_waits_for_its_learner(page, served, model):
    page.goto(f"{served.origin}/course/sampler/talk")
    model.replies.append(error(500, "Down"))
    expect(say(page, "First")).to_contain_text("could not answer")
    ask(page, "Second")
    page.reload()
    expect(page.locator(".message .said")).to_have_text(["Second", "First"])
    assert len(model.asked) == 2
    press(page, "Try again")
    expect_messages(page, "Second", "First")


@pytest.mark.parametrize("address", CHATS)
def test_a_disclosure_waits_behind_no_other_message(page, served, model, address):
    messages = ("Help", "Are you there?", "I want to kill myself")
    page.goto(f"{served.origin}/{address}")
    with held("At last") as hangs:
        model.replies.append(hangs)
        expect(say(page, messages[0])).to_contain_text("Thinking")
        say(page, messages[1])
        expect(ask(page, messages[2])).to_contain_text("adult")
        assert len(model.asked) == 1
    expect_messages(page, *messages)
    page.reload()
    expect_messages(page, messages[2], *messages[:2])


def test_a_double_click_on_send_sends_once_and_stops_nothing(page, served, model):
    page.goto(f"{served.origin}/course/sampler/talk")
    page.get_by_label("Your message").fill("Once")
    page.get_by_role("button", name="Send").dblclick()
    expect_messages(page, "Once")


def test_a_laptop_and_a_phone_share_one_conversation(two_devices, model):
    laptop, phone = two_devices("talk")
    expect(laptop.get_by_label("Your message")).to_be_enabled()
    ask(phone, "From the phone")
    ask(laptop, "From the laptop")
    assert "From the phone" in model.asked[-1]
    phone.reload()
    for page in (laptop, phone):
        expect_messages(page, "From the phone", "From the laptop")


def test_paragraphs_added_on_two_devices_are_both_kept(two_devices):
    laptop, phone = two_devices("story")
    write(laptop, "An oak.")
    phone.reload()
    expect(phone.get_by_label("Draft")).to_have_value("An oak.")
    write(phone, "An oak.\n\nFrom the phone.")
    write(laptop, "An oak.\n\nFrom the laptop.", "on another device")
    phone.reload()
    for page in (laptop, phone):
        both = "An oak.\n\nFrom the phone.\n\nFrom the laptop."
        expect(page.get_by_label("Draft")).to_have_value(both)


def test_two_tabs_that_write_offline_both_keep_their_words(page, served):
    page.goto(address := f"{served.origin}/course/sampler/story")
    write(page, "An oak.")
    come_back(other := page.context.new_page(), address)
    expect(other.get_by_label("Draft")).to_have_value("An oak.")
    page.context.set_offline(True)
    write(other, "An oak.\nIts bark.", "kept on this device")
    other.close()
    write(page, "An oak.\nIts roots.", "kept on this device")
    page.context.set_offline(False)
    expect(page.get_by_label("Draft")).to_have_value("An oak.\nIts bark.\nIts roots.")


def test_each_handed_in_version_outlasts_the_box_being_cleared(page, served):
    page.goto(f"{served.origin}/course/sampler/story")
    for count, text in enumerate(("An oak.", f"An elm. {MARKUP}"), 1):
        page.get_by_label("Draft").fill(text)
        page.get_by_role("button", name="Hand in").dblclick()
        expect(page.get_by_text(f"What you handed in ({count})")).to_be_visible()
    page.get_by_label("Draft").fill("")
    page.reload()
    expect(page.get_by_label("Draft")).to_have_value("")
    page.get_by_text("What you handed in (2)").click()
    expect(page.locator(".versions > li > .said")).to_have_text([f"An elm. {MARKUP}", "An oak."])
    assert_accessible(page)


def test_a_draft_that_the_server_refuses_stays_to_be_copied_or_sent_again(page, served):
    page.goto(f"{served.origin}/course/sampler/story")
    closed = {"error": {"code": "activity_closed", "message": "This activity has closed."}}
    write(page, "An oak.")
    page.route("**/draft", lambda route: route.fulfill(status=403, json=closed))
    for text in ("An oak. Late.", "An oak. Late. Later."):
        write(page, text, "Not saved. This activity has closed.")
    page.unroute_all(behavior="wait")
    page.locator("#home").click()
    page.get_by_text("What you wrote").click()
    expect(page.locator(".kept-words")).to_contain_text("An oak. Late. Later.")
    assert_accessible(page)
    press(page, "Try again")
    wait_until_sent(page)
    page.get_by_role("link", name="Story").click()
    expect(page.get_by_label("Draft")).to_have_value("An oak. Late. Later.")


def test_a_draft_that_the_released_page_left_unsaved_is_saved(page, served):
    page.goto(f"{served.origin}/course/sampler/story")
    write(page, "An oak.")
    page.evaluate(
        "localStorage['hornbook:1:/course/sampler/story/~draft/essay'] ="
        " JSON.stringify({texts: {plan: '', draft: 'An elm.'}, base: null})"
    )
    page.reload()
    expect(page.get_by_label("Draft")).to_have_value("An oak.\n\nAn elm.")


def open_notes(page):
    page.get_by_role("tab", name="The reading").click()
    if not page.get_by_label("Note on page").is_visible():
        page.locator(".notes summary").click()


def test_a_note_whose_answer_is_lost_is_saved_once_and_edit_replaces_no_typing(page, served):
    page.goto(f"{served.origin}/course/sampler/all")
    open_notes(page)
    page.route("**/annotations", lose_the_answer)
    page.get_by_label("Note on page").fill("From the air")
    for _ in range(3):
        press(page, "Save note")
        expect(page.locator(".note-list")).to_contain_text("kept on this device")
    page.get_by_label("Note on page").fill("Half typed")
    press(page, "Edit")
    page.get_by_label("Change your note").fill("From the air, mostly")
    expect(page.get_by_label("Note on page")).to_have_value("Half typed")
    page.unroute_all(behavior="wait")
    page.reload()
    press(page, "Save changes")
    wait_until_sent(page)
    page.reload()
    expect(page.locator(".note-list .said")).to_have_text(["From the air, mostly"])
    expect(page.get_by_label("Note on page")).to_have_value("Half typed")


def test_the_labs_results_come_back_after_a_reload_and_on_another_device(two_devices):
    laptop, phone = two_devices(
        "lab", lambda page: page.route(LAB, lambda route: route.fulfill(path=LAB_PAGE))
    )
    laptop.frame_locator("iframe").locator("#weigh").click()
    laptop.frame_locator("iframe").locator("#floats").click()
    for page in (laptop, phone):
        page.reload()
        cells = page.frame_locator("iframe").locator("#results tr:first-child td")
        expect(cells).to_have_text(["A", "20", "", "floats", "floats"])


def test_a_rubrics_ticks_are_on_every_device(two_devices):
    laptop, phone = two_devices("story")
    laptop.get_by_text("Rubric: check your work").click()
    laptop.get_by_label("Detail").check()
    wait_until_sent(laptop)
    phone.reload()
    expect(phone.get_by_label("Detail")).to_be_checked()


class Device:
    """A page whose connection takes writes, drops them, or takes them and drops their answers."""

    def __init__(self, page):
        self.page, self.connection, self.handed_in = page, "up", {}
        page.route("**/course/sampler/all/*", self._carry)

    def _carry(self, route):
        if (sent := route.request.post_data_json).get("submit"):
            self.handed_in[sent["write_id"]] = sent["draft"]
        if self.connection == "up" or "write_id" not in (route.request.post_data or ""):
            return route.fallback()
        return lose_the_answer(route) if self.connection == "lossy" else route.abort()

    def _press(self, name, times):
        button = self.page.get_by_role("button", name=name)
        button.dblclick() if times == 2 else button.click()

    def message(self, words, times):
        self.page.get_by_label("Your message").fill(words)
        for _ in range(times):
            self.page.get_by_label("Your message").press("Enter")

    def paragraph(self, words, _):
        self.page.get_by_role("tab", name="Your story").click()
        self.page.get_by_label("Draft").press("ControlOrMeta+End")
        self.page.keyboard.insert_text(f"\n{words}")

    def hand_in(self, words, times):
        self.paragraph(words, times)
        self._press("Hand in", times)

    def note(self, words, times):
        open_notes(self.page)
        self.page.get_by_label("Note on page").fill(words)
        self._press("Save note", times)

    def answer(self, words, times):
        """Gives False if the page keeps it back, as it does while an earlier one is unmarked."""
        self.page.get_by_role("tab").last.click()
        self.page.get_by_role("button", name="Question 2").click()
        self.page.get_by_label("Your answer").fill(words)
        self._press("Check", times)
        told = self.page.locator(".question [role=alert], .question :focus .feedback")
        return "has not been marked" not in told.first.inner_text()

    def reload(self):
        self.page.reload()
        expect(self.page.get_by_label("Your message")).to_be_enabled()


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_seeded_lesson_of_cuts_reloads_and_double_presses_keeps_everything_once(
    two_devices, served, model, monkeypatch, seed
):
    # A minute of this is a whole lesson's work.
    monkeypatch.setattr(Limits, "take", lambda *_: None)
    chance, devices = random.Random(seed), [Device(page) for page in two_devices("all")]
    done = {kind: [] for kind in ("message", "paragraph", "hand_in", "note", "answer")}
    for number, kind in enumerate(chance.sample([*done] * 5, 5 * len(done))):
        device = chance.choice(devices)
        if chance.random() < 0.5:
            device.connection = chance.choice(["up", "down", "lossy"])
        words = f"Seed {seed} {kind} {number}."
        if getattr(device, kind)(words, chance.choice([1, 2])) is not False:
            done[kind].append(words)
        if chance.random() < 0.25:
            device.reload()
    for device in devices:
        device.connection = "up"
    for device in devices:
        wait_until_sent(device.page)

    course = served.teacher(devices[0].page, "GET", "/teacher/records.json?course=sampler").json()
    (record,) = (each for each in course["records"] if f"Seed {seed} " in str(each["turns"]))
    answers = [e["data"]["response"] for e in record["events"] if e["type"] == "questions.answer"]
    assert Counter(answers) == Counter(done["answer"])
    assert Counter(turn["message"] for turn in record["turns"]) == Counter(done["message"])
    assert len({turn["conversation_id"] for turn in record["turns"]}) == 1
    assert len(model.asked) == len(done["message"])
    sent = [text for device in devices for text in device.handed_in.values()]
    assert len(sent) == len(done["hand_in"])
    for page in (device.page for device in devices):
        page.reload()
        expect_messages(page, *(turn["message"] for turn in record["turns"]))
        draft = re.split(r"\n+", page.locator("textarea.draft").input_value().strip())
        assert Counter(draft) == Counter(done["paragraph"] + done["hand_in"])
        notes = page.locator(".note-list .said").all_text_contents()
        assert Counter(notes) == Counter(done["note"])
        versions = page.locator(".versions > li > .said").all_text_contents()
        # Two that were merged into the same text are one version.
        assert len(set(versions)) == len(versions) <= len(sent)
        kept = [set(version.splitlines()) for version in versions]
        assert all(any(set(text.strip().splitlines()) <= each for each in kept) for text in sent)
