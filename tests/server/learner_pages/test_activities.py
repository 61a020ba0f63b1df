"""Joining a course, and working in each type of panel."""

import re

import pytest
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount

import hornbook
from hornbook._io.clock import now
from hornbook.server.learner import activity_endpoints
from tests.chromium import assert_accessible
from tests.server.learner_pages.sampler import LAB
from tests.server.learner_pages.school import (
    MARKUP,
    PHONE,
    ask,
    join_by_code,
    join_by_name,
    own_code,
    press,
    school,
)


def visit(page, served, path):
    page.goto(f"{served.origin}/course/{path}")
    expect(page.locator("#view")).not_to_have_attribute("aria-busy", "true")


def records(page, served, code="sampler"):
    return served.teacher(page, "GET", f"/teacher/records.json?course={code}").json()["records"]


def events_of(page, served, panel, code="sampler"):
    """Those of the last learner to work in a panel. Their record is valid."""
    found = [
        each
        for each in records(page, served, code)
        if any(e["panel"] == panel for e in each["events"])
    ]
    record = max(found, key=lambda each: each["events"][-1]["at"])
    assert hornbook.validate_document(record).valid
    return record["events"]


def test_a_browser_is_a_learner_whose_code_works_on_another_and_no_one_else_sees_their_work(
    device, served
):
    first, second = device(), device()
    visit(first, served, "sampler")
    code = own_code(first)
    expect(first.get_by_role("listitem").filter(has_text="Later")).to_contain_text("January 2099")
    first.get_by_text("About this course").click()
    expect(first.get_by_text("Ms Okafor")).to_be_visible()
    assert_accessible(first)
    first.get_by_role("link", name="Talk").click()
    ask(first, "My own words")
    press(first, "I’m done")
    expect(first.locator("#progress")).to_contain_text("Done")

    visit(second, served, "sampler/talk")
    expect(second.locator(".turn")).to_have_count(0)
    second.locator("#home").click()
    second.get_by_text("Enter another code").click()
    join_by_code(second, "2222-2222", "Code")
    expect(second.get_by_role("alert")).to_be_visible()
    join_by_code(second, code.lower(), "Code")
    expect(second.get_by_role("listitem").filter(has_text="Talk")).to_contain_text("Done")
    second.get_by_role("link", name="Talk").click()
    expect(second.locator(".message")).to_contain_text("My own words")


def test_on_a_shared_device_each_learner_is_asked_for_and_leaves_nothing_behind(page, served):
    page.clock.install()
    page.goto(f"{served.origin}/course/named/story")
    code = join_by_name(page, MARKUP)
    expect(page.locator("#who bdi")).to_have_text(MARKUP)
    page.get_by_label("Your message").fill("A private thought")
    page.clock.fast_forward("21:00")
    expect(page.get_by_role("dialog")).to_contain_text(f"Are you {MARKUP}?")
    expect(page.get_by_label("Draft")).to_be_hidden()
    press(page, "No, I’m someone else")
    page.get_by_label("Your name").fill(MARKUP)
    assert "private" not in page.evaluate("JSON.stringify(localStorage)")
    assert_accessible(page)
    press(page, "Continue")
    join_by_code(page, code)
    expect(page.locator(".learner h2")).to_have_text(MARKUP)


def test_a_section_is_chosen_once_and_a_course_that_keeps_the_least_is_sent_no_more(page, served):
    served.teacher(
        page,
        "POST",
        "/console/packages/file-sections/people",
        form={"action": "add_section", "new_section": "Period 2"},
    )
    sent = []
    page.on("request", lambda request: sent.append(request.post_data or ""))
    page.goto(f"{served.origin}/course/sections/story")
    page.get_by_label("Period 2").check()
    press(page, "Continue")
    page.get_by_label("Draft").fill("An oak.")
    ask(page, "Is it good?")
    with page.expect_response("**/events"):
        press(page, "Hand in")
    assert any('"type":"submit"' in body for body in sent)
    assert not re.search("snapshot|think_ms|burst", "".join(sent))


def test_a_class_code_on_a_mounted_app(page, sampler_files):
    def mount(app):
        return Starlette(
            routes=[Mount("/tutors", app)], lifespan=lambda _: app.router.lifespan_context(app)
        )

    with school(sampler_files[1:2], mount, class_code="OAK7") as served:
        page.goto(f"{served.origin}/tutors/course/sampler/talk")
        join_by_code(page, "oak-7", "Class code")
        press(page, "I’ve written it down")
        expect(ask(page, "Hello")).to_contain_text("What do you notice?")


def test_a_proxys_learner_goes_straight_in_and_a_survey_is_told_only_their_id(
    device, sampler_files
):
    with school(sampler_files[1:2], learner_header="X-User") as served:
        page = device(extra_http_headers={"X-User": "ada"})
        page.route("https://survey.example/**", lambda route: route.fulfill(body="A survey"))
        visit(page, served, "sampler")
        expect(page.get_by_text("Your code")).to_have_count(0)
        page.get_by_role("link", name="Survey").click()
        expect(page).to_have_url(re.compile(r"https://survey.example/form\?pid=lrn_[0-9a-f]{24}$"))


def check(page, verdict, button="Check"):
    press(page, button)
    expect(page.locator(".feedback .status")).to_contain_text(verdict)


@pytest.mark.parametrize("was_taken", [True, False])
def test_an_answer_sent_again_after_a_dropped_connection_costs_one_try(page, served, was_taken):
    visit(page, served, "sampler/quiz")
    page.get_by_label(MARKUP).check()
    page.route("**/questions", lambda route: (was_taken and route.fetch(), route.abort()))
    for _ in range(2):
        press(page, "Check")
        expect(page.get_by_role("alert")).to_contain_text("The connection was lost")
    page.unroute_all(behavior="wait")
    expect(page.locator(".feedback")).to_contain_text("2 tries left")
    events = events_of(page, served, "quiz")
    assert [e["data"]["attempt"] for e in events if e["type"] == "questions.answer"] == [1]


def test_every_type_of_question(page, served):
    page.add_init_script("{ let next = 1; Math.random = () => (next /= 2); }")
    visit(page, served, "sampler/quiz")
    expect(page.locator(".prompt mfrac")).to_be_visible()
    press(page, "Check")
    expect(page.get_by_role("alert")).to_have_text("Give an answer first.")
    page.get_by_label(MARKUP).check()
    check(page, "Not yet")
    press(page, "Show a hint")
    expect(page.locator(".hints")).to_contain_text("Double the top.")
    assert_accessible(page)
    page.locator("label:has(mfrac)").click()
    page.reload()
    press(page, "Question 1: Not right")
    expect(page.locator(".hints")).to_contain_text("Double the top.")
    check(page, "Right")
    expect(page.locator(".feedback")).to_contain_text("Both were doubled.")

    press(page, "Next question")
    page.get_by_label("2", exact=True).check()
    check(page, "Partly right")
    press(page, "Next question")
    # The server's order for this item happens to be the right one, and the page deals its own.
    expect(page.locator("li.option .rich")).to_have_text(["whale", "cat", "ant"])
    for animal in ("cat", "ant", "ant"):
        press(page, f"Move up: {animal}")
    check(page, "Right")
    page.evaluate("location.hash = '#quiz/fill'")
    expect(page.locator(".prompt")).to_have_text("2*3*4 = ?")
    page.get_by_label("Your answer").fill("24")
    page.keyboard.press("Enter")
    expect(page.locator(".feedback")).to_contain_text("Right")
    press(page, "Next question")
    page.locator(".prompt").get_by_label("Blank 1").fill("cat")
    page.locator(".prompt").get_by_label("Blank 2").fill("Mouse")
    check(page, "Right")
    for label, answer, button, verdict in [
        ("Your answer", "the sun", "Check", "Right"),
        ("Your answer", "Scattering", "Save answer", "Answer saved"),
        ("Your code", MARKUP, "Save answer", "Answer saved"),
    ]:
        press(page, "Next question")
        page.get_by_label(label).fill(answer)
        check(page, verdict, button)
    expect(page.get_by_text("5 of 6 right.")).to_be_visible()
    expect(page.locator("#progress")).to_contain_text("Done")


@pytest.fixture
def story(page, served):
    visit(page, served, "sampler/story")
    return page.get_by_label("Draft")


def save(page, words):
    page.get_by_label("Draft").blur()
    expect(page.locator(".saving")).to_contain_text(words)


def test_a_draft_outlasts_a_dropped_connection_a_lost_answer_and_a_reload(page, story):
    page.context.set_offline(True)
    story.fill("Written offline.")
    save(page, "kept on this device")
    press(page, "Hand in")
    expect(page.locator(".draft-bar")).to_contain_text("Waiting to hand in")
    with page.expect_response(lambda sent: sent.url.endswith("/events")) as events:
        page.context.set_offline(False)
    assert '"snapshot"' in events.value.request.post_data
    expect(page.locator(".draft-bar")).to_contain_text("Handed in")

    # The server takes the save and its answer is lost. Then nothing is saved until after a reload.
    page.route("**/draft", lambda route: (route.fetch(), route.abort()))
    story.fill("Stored, unknown to the page.")
    save(page, "kept on this device")
    story.fill(latest := "Stored, unknown to the page. Then more.")
    page.unroute_all(behavior="wait")
    page.reload()
    expect(story).to_have_value(latest)
    expect(page.locator(".saving")).to_have_text("Saved")
    assert '"draft":"Stored' not in page.evaluate(
        "JSON.stringify(Object.values(localStorage))"
    ).replace("\\", "")
    page.reload()
    expect(story).to_have_value(latest)


def test_a_page_that_has_not_heard_of_the_next_learner_cannot_save_as_them(page, story, served):
    visitor = page.evaluate("localStorage['viable-chat:visitor']")
    fresh = {"visitor": visitor, "fresh": True}
    assert page.request.post(f"{served.origin}/course/sampler/join", data=fresh).ok
    story.fill("Mine alone")
    save(page, "Not saved")


def test_writing_is_counted_from_its_changes(device, served, model):
    page = device(permissions=["clipboard-read", "clipboard-write"])
    page.clock.install()
    visit(page, served, "sampler/story")
    model.replies.append(reply := "Its bark is rough and grey.")
    ask(page, "Write it for me")
    press(page, "Copy")
    expect(page.get_by_text("Copied")).to_be_visible()
    page.get_by_label("Draft").press_sequentially("An oakk")
    page.keyboard.press("Backspace")
    page.clock.fast_forward(2500)
    page.keyboard.type(". ")
    page.keyboard.press("ControlOrMeta+v")
    press(page, "Hand in")
    expect(page.locator(".draft-bar")).to_contain_text("Handed in")
    with page.expect_response("**/events"):
        page.get_by_text("Rubric: check your work").click()
        page.get_by_label("Detail").check()
        page.clock.fast_forward(10_000)
    events = events_of(page, served, "essay")
    assert events[-1]["data"] == {"criterion": 0, "checked": True}
    reports = [event["data"] for event in events if event["type"] == "writing.progress"]
    wanted = {
        "keys": 9,
        "deleted": 1,
        "pasted_from_ai": len(reply),
        "r_bursts": 1,
        "burst_chars": 9,
    }
    assert {name: sum(report[name] for report in reports) for name in wanted} == wanted
    assert max(report["longest_pause_ms"] for report in reports) >= 2500
    assert [e["data"]["text"] for e in events if e["type"] == "writing.snapshot"][
        -1
    ] == f"An oak. {reply}"


def test_a_reading_with_notes_then_a_step_without_the_ai(page, served, model):
    visit(page, served, "sampler/trees")
    expect(page.get_by_role("tabpanel").locator("em")).to_have_text("wood")
    expect(page.locator("#step-says strong")).to_have_text("slowly")
    page.get_by_role("tab", name="Before you read").press("ArrowRight")
    expect(page.locator(".pdf")).to_contain_text("willow")
    page.get_by_text("Your notes", exact=True).click()
    page.get_by_label("Note on page 1").fill(f"From the air! {MARKUP}")
    page.get_by_label("Words copied").fill("willow")
    press(page, "Save note")
    expect(page.locator(".note-list")).to_contain_text(MARKUP)
    ask(page, "Is my note right?")
    assert "From the air!" in model.asked[-1]
    assert "acorn" in model.asked[-1]
    page.get_by_role("separator").press("ArrowRight")
    expect(page.get_by_role("separator")).to_have_attribute("aria-valuenow", "38")
    assert_accessible(page)

    press(page, "Next: Answer alone")
    press(page, "Move on")
    page.get_by_label("Your answer").fill("25")
    expect(page.get_by_label("Your message")).to_be_hidden()
    check(page, "Answer saved", "Save answer")
    press(page, "Next question")
    page.get_by_label("Your answer").fill("the Sun")
    press(page, "Save answer")
    press(page, "See how you did")
    expect(page.get_by_text("1 of 2 right.")).to_be_visible()
    types = {event["type"] for event in events_of(page, served, "text")}
    assert types >= {
        "panel.view",
        "page.layout",
        "reading.page",
        "reading.note",
        "reading.highlight",
    }


def test_a_timed_step_waits_by_the_servers_clock_and_then_moves_by_itself(
    page, served, monkeypatch
):
    page.clock.install(time="2099-01-01")
    visit(page, served, "sampler/timed")
    expect(page.get_by_role("timer")).to_have_text(re.compile("Starts in [23]:"))
    expect(page.get_by_role("button", name="Next: Answer alone")).to_be_disabled()
    monkeypatch.setattr(activity_endpoints, "now", lambda: now() + 180_000)
    page.clock.fast_forward("03:02")
    expect(page.get_by_label("Your answer")).to_be_visible()


def test_only_the_embedded_page_itself_is_heard_and_on_a_phone_it_opens_the_chat(device, served):
    page = device(viewport=PHONE, color_scheme="dark")
    page.route(LAB, lambda route: route.fulfill(body="<p>A lab", content_type="text/html"))
    visit(page, served, "sampler/lab")
    lab = page.frame_locator("iframe").locator("p")
    page.evaluate("postMessage({viable: 1, type: 'ask', text: 'Not from the lab'}, '*')")
    for message in [
        {"type": "ask", "text": "No mark"},
        {"viable": 1, "type": "ask", "text": "Why?"},
    ]:
        lab.evaluate("(_, message) => parent.postMessage(message, '*')", message)
    expect(page.get_by_label("Your message")).to_have_value("Why?")
    expect(page.get_by_label("Your message")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Ask the AI")).to_be_focused()
