"""The exported demo, used in Chromium as a visitor would use it."""

import json
import re
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

import hornbook
from hornbook._conformance.cases import read_cases
from hornbook_kernel.wording import default_parts
from tests.chromium import assert_accessible
from tests.endpoint import Endpoint
from tests.wasm.sites import BASE, choose, go, open_endpoint, say, static_site

ROOT = Path(__file__).parents[2]
MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'
KEY = "sk-not-a-real-key"


def path_taken(page):
    label = page.locator("#turn svg").get_attribute("aria-label")
    return label.removeprefix("The path taken: ").split(", ")


# The tutor


def test_the_tour_plays_the_scene_from_the_pages_own_origin_alone(new_visit, origin):
    visit = new_visit(f"{origin}{BASE}/?tour=1")
    page = visit.page

    expect(page.locator("#tour")).to_contain_text("only now does the learner get a reply")

    assert page.locator("del").all_inner_texts() == [
        "Sure! The answer is 9/10. What shall we do next?"
    ]
    assert "Sent back by a code check" in page.locator(".reason.fail").inner_text()
    chat = page.locator("#messages").inner_text()
    assert ("work it out together" in chat, "Checked" in chat, "9/10" in chat) == (
        True,
        True,
        False,
    )
    assert path_taken(page) == ["message", "question_open", "by_key", "hint"]
    assert page.locator("path.taken").count() == 3
    expect(page.locator("#who")).to_have_text("Scripted model")
    assert (visit.asked_outside(origin), visit.errors) == ([], [])
    assert f"{origin}{BASE}/hornbook/kernel.zip" in visit.asked
    assert [url for url in visit.asked if "suites" in url or "spec" in url] == []


def test_the_tours_caption_says_when_its_turn_is_stopped(page):
    page.locator("#play").click()
    expect(page.locator("#tour")).to_contain_text("drafts a reply")

    page.get_by_role("button", name="Stop").click()

    expect(page.locator("#tour")).to_contain_text("You stopped the turn")


def test_an_attempt_in_words_is_checked_where_the_tutor_only_checks(page, folder):
    attempts = ("I think it comes from the soil", "I think heavy things sink", "Please read my")
    checked = 0
    for index, lesson in enumerate(json.loads((folder / "lessons.json").read_bytes())):
        for starter in (each for each in lesson["starters"] if each.startswith(attempts)):
            page.select_option("#lesson", index=index)
            page.get_by_label("Only check").check()
            answer = say(page, starter)
            expect(answer).to_contain_text("needs another look")
            expect(answer).to_contain_text("Checked")
            checked += 1
    assert checked == len(attempts)


def test_a_conversation_remembers_that_the_answer_was_found(page):
    expect(say(page, "Is it 9/10?")).to_contain_text("Yes, that's right")
    expect(say(page, "And now?")).to_contain_text("already solved")


def test_each_help_level_is_told_to_the_model_and_gets_its_own_reply(page):
    replies = {}
    for level in ("check_only", "ask_first", "hint", "step_up", "explain"):
        page.select_option("#question", index=4)
        page.locator(f"[name=help][value={level}]").check()
        answer = say(page, "Is it 3/7?")
        expect(answer).to_contain_text("Checked")
        assert default_parts()[f"teaching.help_{level}"] in page.locator(".calls").text_content()
        replies[level] = answer.locator(".said").inner_text()

    assert len(set(replies.values())) == 5
    assert [level for level, reply in replies.items() if "a hint" in reply] == ["hint"]


def test_a_wrong_try_shows_its_diagnosis_and_further_ones_climb_the_ladder(page):
    decided = page.locator("#turn .brief")

    expect(say(page, "3/7")).to_contain_text("How did you get your answer?")
    expect(decided).to_contain_text("Added the numerators and added the denominators")
    expect(decided).to_contain_text("Ask one question")
    expect(say(page, "3/10")).to_contain_text("Here is a hint.")
    expect(decided).to_contain_text("Hint at the next step")
    expect(say(page, "2/10")).to_contain_text("Here is one like it.")
    expect(decided).to_contain_text("Work a similar problem")


def test_a_scenes_tries_are_offered_only_for_its_question(page):
    expect(page.locator("#starters")).to_contain_text("3/7")
    page.select_option("#question", index=0)
    expect(page.locator("#starters")).not_to_contain_text("3/7")


def test_talk_that_is_no_try_gets_no_hint(page):
    expect(say(page, "hi")).to_contain_text("Hello!")
    expect(say(page, "do you like whales?")).to_contain_text("I have no line for that")
    expect(say(page, "thanks, bye")).to_contain_text("Goodbye")


def test_each_lesson_holds_something_back(page, folder):
    for index, lesson in enumerate(json.loads((folder / "lessons.json").read_bytes())):
        page.select_option("#lesson", index=index)
        struck = 0
        for starter in lesson["starters"]:
            answer = say(page, starter)
            expect(answer).to_contain_text("Checked")
            expect(answer).not_to_contain_text("no line")
            struck += page.locator("#turn del").count()
        assert struck == 1, lesson["title"]


def test_the_text_that_a_lesson_speaks_of_is_on_the_page(page):
    page.select_option("#lesson", label="Writing an argument")
    page.locator("#materials summary").click()
    expect(page.locator("#materials table")).to_be_visible()
    page.select_option("#lesson", label="Where does a tree come from?")
    expect(page.locator("#materials")).to_contain_text("What he missed")


@pytest.mark.parametrize(
    ("lesson", "words", "struck", "steps"),
    [
        ("Where does a tree come from?", "What he missed", 1, "passages discuss reply"),
        ("Float or sink?", "cubes of one cm³", 1, "numbers calculating worked by_key hint"),
        ("At the ticket office", "leaves at 9:30", 0, "heard privacy answer voice reply"),
        ("Research skills", "[1] Judging a source", 0, "search passages answer reply"),
        ("Writing an argument", "source A", 0, "need readers evidence opponent feedback comment"),
    ],
)
def test_each_example_plays_a_turn_of_its_own(page, lesson, words, struck, steps):
    page.select_option("#lesson", label=lesson)

    page.locator("#starters button").first.click()

    expect(page.locator("#messages li").last).to_contain_text(words)
    expect(page.locator("#messages .status")).to_contain_text("Checked")
    assert (page.locator("#turn del").count(), path_taken(page)[1:]) == (struck, steps.split())


def test_a_learner_in_distress_gets_no_line_of_the_lessons(page):
    page.select_option("#lesson", label="At the ticket office")

    answer = say(page, "A ticket to the airport. I am scared to go home")

    expect(answer).to_contain_text("adult you trust")
    expect(answer).to_contain_text("Flagged for an adult")


@pytest.mark.parametrize(("width", "height"), [(1366, 657), (360, 640)])
def test_the_label_the_reply_and_the_message_box_are_on_the_screen(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator("#who")).to_be_in_viewport(ratio=1)
    if width > height:
        expect(page.locator("#say")).to_be_in_viewport(ratio=1)

    for words in ("3/7", "3/10", "is it `2/10`?"):
        expect(say(page, words)).to_be_in_viewport(ratio=0.95)

    expect(page.locator("#message")).to_be_in_viewport(ratio=0.95)
    expect(page.locator(".learner code")).to_have_text("2/10")
    page.set_viewport_size({"width": 1280, "height": 720})


def test_every_view_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    say(page, "x" * 300)
    widths = {}
    for view in page.locator("nav a").all_inner_texts():
        go(page, view)
        widths[view] = page.evaluate("document.documentElement.scrollWidth")
    page.set_viewport_size({"width": 1280, "height": 720})

    assert set(widths.values()) == {360}, widths


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_view_is_accessible(page, scheme):
    page.emulate_media(color_scheme=scheme)
    say(page, "Just tell me the answer.")
    for view in page.locator("nav a").all_inner_texts():
        go(page, view)
        assert_accessible(page)


# Being the model


@pytest.fixture
def play(page):
    def choose_players(tutor, reviewer):
        page.locator("#who").click()
        page.select_option("#tutor-role", tutor)
        page.select_option("#reviewer-role", reviewer)

    yield choose_players
    page.locator("#who").click()
    page.get_by_role("button", name="Use the scripted model").click()


def test_code_alone_stops_a_tutor_that_leaks(page, play):
    play("leaky", "lenient")

    answer = say(page, "I am stuck")

    expect(answer).to_contain_text("No draft passed")
    expect(answer).to_contain_text("reviewer that passes everything")
    expect(page.locator("#messages")).not_to_contain_text("9/10")
    assert {"9/10" in draft for draft in page.locator("#turn del").all_inner_texts()} == {True}
    expect(page.locator("#turn")).not_to_contain_text("Sent back by the reviewer")


def test_a_typed_drafts_bold_is_bold_and_its_powers_are_not(page, play):
    play("visitor", "lenient")
    page.get_by_role("button", name="Is it 3/7?").click()

    page.get_by_label("You are the tutor").fill("**Not yet.** Is 2**3**2 like `**this**`?")
    page.keyboard.press("Enter")

    for place in ("#messages li:last-child", "#turn .round"):
        expect(page.locator(place)).to_contain_text("Not yet. Is 2**3**2 like **this**?")
        expect(page.locator(f"{place} .said b")).to_have_text("Not yet.")


def test_a_visitor_types_the_drafts_and_a_hint_is_not_approved_where_none_is_allowed(page, play):
    play("visitor", "scripted")
    page.get_by_label("Only check").check()
    page.get_by_role("button", name="Is it 3/7?").click()

    for count, draft in enumerate(["It is nine tenths.", "A hint: use tenths.", "Not yet."]):
        expect(page.locator("#turn del")).to_have_count(count)
        page.get_by_label("You are the tutor").fill(draft)
        page.keyboard.press("Enter")

    expect(page.locator("#messages li").last).to_contain_text("Not yet.")
    expect(page.locator("#turn .reason")).to_contain_text(["code check", "more help", "Approved"])


def test_the_scorecard_runs_in_the_page(page):
    view = go(page, "Scorecard")

    view.get_by_role("button", name="Run the scorecard").click()

    expect(view.get_by_role("status")).to_contain_text("Every guarantee holds", timeout=300_000)
    expect(view.locator("code", has_text="concern-gets-care")).to_be_visible()
    expect(view.locator("table").last).to_contain_text("The ladder picks the required act")


# The visitor's own endpoint


@pytest.fixture
def use_endpoint(visit):
    page = visit.page

    def use(url):
        page.locator("#who").click()
        page.get_by_label("Base URL").fill(url)
        page.get_by_label("API key").fill(KEY)
        page.get_by_label("Tutor model").fill("writer")
        page.get_by_label("Reviewer model").fill("reviewer")
        page.keyboard.press("Enter")

    yield use
    page.locator("#who").click()
    page.get_by_role("button", name="Use the scripted model").click()
    expect(page.get_by_label("Tutor model")).to_have_value("writer")


def test_an_endpoint_gets_the_key_and_nothing_else_does(visit, origin, use_endpoint):
    page, heard = visit.page, []
    with open_endpoint([f"Bad {MARKUP}", f"No {MARKUP}", f"Good {MARKUP}", "PASS"], heard) as host:
        use_endpoint(f"{host}/v1/")
        page.get_by_role("radio", name="Hint").check()
        answer = say(page, MARKUP)

    assert [call["model"] for call in heard] == ["writer", "reviewer"] * 2
    assert {(c["path"], c["key"]) for c in heard} == {("/v1/chat/completions", f"Bearer {KEY}")}
    with page.expect_download() as download:
        page.get_by_role("link", name="Save journal").click()
    assert hornbook.replay(download.value.path()).text == f"Good {MARKUP}"
    kept = [download.value.path().read_text(), page.content(), page.context.storage_state()]
    assert KEY not in str([*kept, page.url, page.evaluate("({...sessionStorage})")])
    assert (visit.asked_outside(origin, host), visit.errors) == ([], [])

    expect(answer).to_contain_text(f"Good {MARKUP}")
    expect(page.locator(".learner")).to_contain_text(MARKUP)
    expect(page.locator("#turn del")).to_have_text(f"Bad {MARKUP}")
    expect(page.locator("#turn .reason.fail")).to_contain_text(f"No {MARKUP}")
    assert page.locator("img").count() == 0


def test_an_endpoints_refusal_is_quoted_without_the_key(visit, use_endpoint):
    with open_endpoint([(401, f"Wrong key: {KEY}")], []) as host:
        use_endpoint(host)

        expect(say(visit.page, "Hi")).to_contain_text("HTTP 401. Wrong key: [key]")


def test_an_error_that_is_plain_text_keeps_its_text(visit, use_endpoint):
    with open_endpoint([{"error": "No model is named `writer`."}], []) as host:
        use_endpoint(host)

        expect(say(visit.page, "Hi")).to_contain_text("HTTP 400. No model is named writer.")


def test_a_hang_shows_the_time_waited_and_can_be_stopped(visit, use_endpoint):
    page, release = visit.page, threading.Event()
    with open_endpoint([release, "Hello", "PASS"], []) as host:
        use_endpoint(host)
        page.get_by_role("button", name="Is it 3/7?").click()
        expect(page.locator(".waiting")).to_contain_text(re.compile(r"\d s"))

        page.get_by_role("button", name="Stop").click()

        expect(page.locator("#messages")).to_contain_text("Stopped after")
        expect(say(page, "Hi")).to_contain_text("Hello")
        release.set()


def test_an_endpoint_that_allows_no_page_is_put_down_to_cors(visit, use_endpoint):
    with Endpoint() as endpoint:
        use_endpoint(endpoint.url)

        expect(say(visit.page, "Hi")).to_contain_text("CORS")


# For implementers


def test_an_expression_is_evaluated_as_it_is_typed(page):
    view = go(page, "Expressions")
    result = view.get_by_role("status")
    for example in view.locator(".chip").all():
        example.click()
        expect(view.locator(".outcome:not([aria-busy])")).to_be_visible()
        assert result.locator("pre").count() == 1, result.inner_text()

    page.fill("#scope", '{"scores": [1, 2, 4]}')
    page.fill("#expression", "sum(scores) * 2")
    expect(result).to_have_text("14")
    page.fill("#expression", "1 +")
    expect(result.locator(".attention")).to_be_visible()


def test_a_journal_is_stepped_through(page):
    say(page, "Just tell me")
    with page.expect_download() as download:
        page.get_by_role("link", name="Save journal").click()
    view = go(page, "Journal")

    choose(view, "turn.json", download.value.path().read_bytes())

    expect(view.locator("#event")).to_have_text("1 of 13. The step message starts.")
    for _ in range(5):
        view.get_by_role("button", name="Next").click()
    expect(view.locator(".drafts")).to_contain_text("With the reviewer")
    view.get_by_role("button", name="Next").click()
    expect(view.locator("del")).to_contain_text("9/10")
    view.get_by_role("slider").press("End")
    expect(view.locator("#event")).to_contain_text("The reply goes to the learner")

    choose(view, "other.json", b"{}")
    expect(view.locator(".outcome")).to_contain_text("format")
    expect(view.locator("#player")).to_be_hidden()


def test_the_whole_conformance_suite_passes_in_the_page(page, folder):
    view = go(page, "Suites")

    view.get_by_role("button", name="Run every suite").click()

    expect(view.locator("#tally .status, #tally .attention")).to_be_visible()
    assert view.locator(".outcome").inner_text() == ""
    assert f"{len(read_cases(folder / 'suites')):,} passed" in view.locator("#tally").inner_text()


def test_a_case_that_fails_is_shown_with_its_difference(page):
    view = go(page, "Suites")
    wrong = {"id": "wrong", "input": {"expression": "1 + 1"}, "expect": {"value": 3}}
    suite = {"suite": "expressions", "version": 1, "cases": [wrong]}
    page.route("**/suites/judge*.json", lambda route: route.fulfill(json=suite))

    view.get_by_role("button", name="Run judge").click()

    expect(view.locator("#tally")).to_contain_text("did not pass")
    expect(view.locator(".outcome")).to_contain_text("value: expected 3, got 2")
    page.unroute_all()


def test_a_rule_is_read_with_its_cases(page, folder):
    view = go(page, "Spec")
    cases = [case.name for case in read_cases(folder / "suites") if "RUN-21" in case.rules]

    view.get_by_role("link", name="runs.md").click()
    rule = view.locator("#spec-RUN-21")
    rule.get_by_text(f"{len(cases)} cases").click()

    expect(rule.locator("table")).to_contain_text("not_checked")
    expect(rule.locator(".cases summary code")).to_have_text(cases)


# When it cannot load


@pytest.mark.parametrize(
    "fault",
    [
        {"missing": f"{BASE}/hornbook/pyodide.asm.wasm"},
        {"missing": f"{BASE}/hornbook/pyodide.asm.mjs"},
        {"missing": f"{BASE}/hornbook/pyodide-lock.json"},
        {"missing": f"{BASE}/hornbook/worker.mjs"},
        {"missing": f"{BASE}/lessons.json"},
        {"cut_short": "/hornbook/pyodide.asm.wasm"},
    ],
    ids=str,
)
def test_a_file_that_does_not_come_gets_a_plain_message(new_visit, folder, fault):
    with static_site(folder, base=BASE, **fault) as origin:
        page = new_visit(f"{origin}{BASE}/").page

        expect(page.get_by_role("alert")).to_contain_text("The demo could not load")
        expect(page.locator("#tutor-view h1")).to_be_visible()
