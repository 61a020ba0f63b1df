"""The exported demo, used in Chromium as a visitor would use it."""

import io
import json
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

import hornbook
from hornbook._cli import main
from hornbook._conformance.cases import read_cases
from hornbook_kernel.wording import default_parts
from tests.chromium import PATIENCE_MS, assert_accessible
from tests.endpoint import Endpoint
from tests.wasm.sites import Visit, open_endpoint, static_site

ROOT = Path(__file__).parents[2]
BASE = "/school/demo"
MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'
KEY = "sk-not-a-real-key"


@pytest.fixture(scope="module")
def folder(pyodide, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    assert main(["try", "--export", str(folder), "--base", BASE, "--pyodide", str(pyodide)]) == 0
    return folder


@pytest.fixture(scope="module")
def origin(folder):
    with static_site(folder, base=BASE) as origin:
        yield origin


@pytest.fixture
def new_visit(browser):
    with ExitStack() as contexts:
        yield lambda url: Visit(contexts.enter_context(browser.new_context()), url)


@pytest.fixture(scope="module")
def long_visit(browser, origin):
    """Most tests share one visit, since the engine takes seconds to start."""
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        yield Visit(context, f"{origin}{BASE}")


@pytest.fixture
def visit(long_visit):
    long_visit.asked.clear()
    long_visit.errors.clear()
    go(long_visit.page, "Tutor")
    long_visit.page.select_option("#lesson", index=0)
    return long_visit


@pytest.fixture
def page(visit, origin):
    yield visit.page
    assert (visit.asked_outside(origin), visit.errors) == ([], [])


def go(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()
    expect(page.locator(f"#{view.lower()}-view:not([inert])")).to_be_visible()
    return page.locator(f"#{view.lower()}-view")


def say(page, words):
    """Gives the tutor's answer, once it has come."""
    page.get_by_label("Your message").fill(words)
    page.keyboard.press("Enter")
    answer = page.locator("#messages li").last
    expect(answer.locator(".about")).to_be_attached()
    return answer


def choose(view, name, content):
    file = {"name": name, "mimeType": "application/json", "buffer": content}
    view.locator("[type=file]").set_input_files(file)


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
    assert "The reply states the answer" in page.locator(".reason.fail").inner_text()
    chat = page.locator("#messages").inner_text()
    assert ("work it out together" in chat, "Checked" in chat, "9/10" in chat) == (
        True,
        True,
        False,
    )
    assert path_taken(page) == ["message", "question_open", "by_key", "hint"]
    assert page.locator("path.taken").count() == 3
    expect(page.locator("#model summary")).to_contain_text("Scripted model")
    assert (visit.asked_outside(origin), visit.errors) == ([], [])
    assert f"{origin}{BASE}/hornbook/kernel.zip" in visit.asked
    assert [url for url in visit.asked if "suites" in url or "spec" in url] == []


def test_a_conversation_remembers_that_the_answer_was_found(page):
    expect(say(page, "Is it 9/10?")).to_contain_text("Yes, that's right")
    expect(say(page, "And now?")).to_contain_text("already solved")


def test_the_help_level_changes_what_the_model_is_told(page):
    hint, step_up = (default_parts()[f"teaching.help_{level}"] for level in ("hint", "step_up"))
    expect(page.locator("#told")).to_contain_text(hint)

    page.get_by_role("radio", name="Hint").press("ArrowRight")
    page.get_by_text("All the teacher’s instructions").click()
    say(page, "Help")

    expect(page.locator("#instructions")).to_contain_text(step_up)
    sent = page.locator("#turn .calls").text_content()
    assert (step_up in sent, hint in sent) == (True, False)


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


# The visitor's own endpoint


@pytest.fixture
def use_endpoint(visit):
    page = visit.page

    def use(url):
        page.get_by_text("Use your own").click()
        page.get_by_label("Base URL").fill(url)
        page.get_by_label("API key").fill(KEY)
        page.get_by_label("Tutor model").fill("writer")
        page.get_by_label("Reviewer model").fill("reviewer")
        page.keyboard.press("Enter")

    yield use
    page.locator("#model summary").click()
    page.get_by_role("button", name="Use the scripted model").click()


def test_an_endpoint_gets_the_key_and_nothing_else_does(visit, origin, use_endpoint):
    page, heard = visit.page, []
    with open_endpoint([f"Bad {MARKUP}", f"No {MARKUP}", f"Good {MARKUP}", "PASS"], heard) as host:
        use_endpoint(f"{host}/v1/")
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


def test_an_endpoint_that_allows_no_page_is_put_down_to_cors(visit, use_endpoint):
    with Endpoint() as endpoint:
        use_endpoint(endpoint.url)

        expect(say(visit.page, "Hi")).to_contain_text("CORS")


# For implementers


def test_a_broken_file_has_each_error_at_its_path(page):
    view = go(page, "Validate")
    package = json.loads((ROOT / "examples/fractions-practice.json").read_bytes())
    package["course"]["activities"][0] |= {"minutes": "ten", "teaching": {"help": MARKUP}}

    choose(view, "broken.json", json.dumps(package).encode())

    expect(view.get_by_role("status")).to_contain_text("Not a valid course-package")
    faults = hornbook.validate_document(package).errors
    assert len(faults) > 1
    assert view.locator(".fail code").all_inner_texts() == [fault.path for fault in faults]


def zipped(path):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.write(path, "package.viable.json")
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("marked.json", b'\xef\xbb\xbf{"help": "hint"}', "Valid teaching"),
        ("a.viable.zip", zipped(ROOT / "examples/research-desk.json"), "Valid course-package"),
        ("cut, short.json", b'{"help":', "cut, short.json: "),
        ("empty.json", b"", "empty.json: "),
        ("huge.json", b" " * (10 * 2**20 + 1), "over this page's limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_read_as_the_command_reads_it(page, name, content, words):
    view = go(page, "Validate")

    choose(view, name, content)

    expect(view.get_by_role("status")).to_contain_text(words)


def test_a_file_can_be_dropped(page):
    view = go(page, "Validate")
    dragged = page.evaluate_handle("new DataTransfer()")
    dragged.evaluate("""(it) => it.items.add(new File(['{"help": 1}'], "dropped.json"))""")

    view.dispatch_event("drop", {"dataTransfer": dragged})

    expect(view.locator(".fail code")).to_have_text("$.help")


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
