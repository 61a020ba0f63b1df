"""The shipped examples, unchanged, as a learner meets them."""

import io
import json
from collections import deque

import pytest
from playwright.sync_api import expect
from pypdf import PdfWriter

from hornbook.server import create_app
from tests.chromium import assert_accessible, listening
from tests.endpoint import Endpoint, Response, error
from tests.server.learner_pages.school import LAPTOP, PHONE, TOKEN, ask, press
from tests.test_examples import EXAMPLES, Models

NAMES = ("tree-reading", "density-lab", "english-speaking", "research-desk")
READING = "/course/where-does-a-tree-come-from/read-and-discuss"
LAB = "/course/float-or-sink/six-blocks"
SPEAKING = "/course/at-the-ticket-office/buy-a-ticket"
SIZES = pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])

SELECT = """(words, phrase) => {
  const walker = document.createTreeWalker(words, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && !walker.currentNode.data.includes(phrase));
  const [node, at] = [walker.currentNode, walker.currentNode.data.indexOf(phrase)];
  getSelection().setBaseAndExtent(node, at, node, at + phrase.length);
}"""
IS_HIGHLIGHTED = "(phrase) => [...CSS.highlights.get('noted') ?? []].some((r) => `${r}` === phrase)"
HAS_INK = """(canvas) => canvas.getContext("2d")
  .getImageData(0, 0, canvas.width, canvas.height).data.some((value) => value < 99)"""


class FaultyModels(Models):
    def __init__(self):
        super().__init__()
        self.faults = {"transcriptions": deque(), "speech": deque()}
        self.recordings = []

    def __call__(self, request):
        route = request.path.rpartition("/")[2]
        if route == "transcriptions":
            self.recordings.append(request.content)
        return self.faults[route].popleft() if self.faults.get(route) else super().__call__(request)


@pytest.fixture
def models(monkeypatch):
    with Endpoint(otherwise=(models := FaultyModels())) as endpoint:
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
        yield models


@pytest.fixture
def origin(models, tmp_path):
    app = create_app([EXAMPLES / f"{name}.json" for name in NAMES], token=TOKEN, data_dir=tmp_path)
    with listening(app) as origin:
        yield origin


def enter(page, address):
    page.goto(address)
    press(page, "I’ve written it down")
    return page


def open_chat(page):
    if page.get_by_label("Your message").is_hidden():
        press(page, "Ask the AI")


@SIZES
def test_the_tutor_is_told_the_page_scrolled_to_and_the_words_selected(
    device, origin, models, size
):
    page, phrase = enter(device(viewport=size), origin + READING), "carbon dioxide"
    first, second = (page.get_by_role("group", name=f"Page {n}", exact=True) for n in (1, 2))
    expect(first).to_contain_text("willow")
    if size == PHONE:
        paragraph = first.locator("p").first
        assert paragraph.evaluate("(p) => parseFloat(getComputedStyle(p).fontSize)") >= 16
    else:
        assert first.locator("canvas").evaluate(HAS_INK)
    assert page.evaluate("document.documentElement.scrollWidth") == size["width"]
    assert_accessible(page)

    page.locator(".pdf").hover()
    page.mouse.wheel(0, second.evaluate("(page) => page.offsetTop"))
    expect(page.get_by_role("spinbutton")).to_have_value("2")
    expect(second).to_contain_text(phrase)
    second.evaluate(SELECT, phrase)
    press(page, "Highlight")
    page.wait_for_function(IS_HIGHLIGHTED, arg=phrase)
    second.evaluate(SELECT, "photosynthesis")
    expect(page.locator(".chosen q")).to_have_text("photosynthesis")
    assert_accessible(page)
    press(page, "Ask about this")
    expect(page.get_by_label("Your message")).to_have_value("About “photosynthesis”: ")
    with page.expect_request("**/messages") as sent:
        ask(page, "What does it mean?")
    workspace = sent.value.post_data_json["workspace"]
    assert (workspace["selection"], workspace["highlights"][0]["quote"]) == (
        "photosynthesis",
        phrase,
    )
    assert "They are on page 2." in models.prompts[-1]

    page.reload()
    page.wait_for_function(IS_HIGHLIGHTED, arg=phrase)
    expect(page.get_by_role("spinbutton")).to_have_value("2")
    page.get_by_role("button", name="Text only").dispatch_event("click")
    expect(second.locator("p" if size == LAPTOP else "canvas").first).to_be_attached()
    page.wait_for_function(IS_HIGHLIGHTED, arg=phrase)
    assert_accessible(page)


def test_a_reading_opens_on_a_second_try_after_pdfjs_failed_to_load(page, origin):
    page.route("**/pdf.min.mjs", lambda route: route.abort())
    enter(page, origin + READING)
    press(page, "Try again")
    expect(page.locator(".pdf")).to_contain_text("willow")


@SIZES
def test_the_lab_comes_from_its_package_and_can_reach_nothing(device, origin, models, size):
    page = enter(device(viewport=size), origin + LAB)
    lab = page.frame_locator("iframe")
    with page.expect_request(lambda request: "weighed" in (request.post_data or "")):
        press(lab, "Find its mass")
    assert_accessible(page)
    open_chat(page)
    ask(page, "What now?")
    assert "weighed" in models.prompts[-1]
    page.reload()
    expect(lab.locator("#results tr").first).to_contain_text("A20")

    address = origin + page.locator("iframe").get_attribute("src")
    assert page.request.get(address[:-1] + "x").status == 404
    page.goto(address)
    assert page.evaluate("origin") == "null"
    assert (
        page.evaluate("(url) => fetch(url, {mode: 'no-cors'}).then(() => 1, () => 0)", origin) == 0
    )
    assert all("connect" in fault.lower() for fault in device.faults)
    device.faults.clear()


@SIZES
def test_a_citation_on_the_desks_chat_page_opens_at_its_passage(device, origin, models, size):
    models.data, models.reply = {"keywords": "article asks pay card"}, "Do not pay [1]."
    page = device(viewport=size)
    page.goto(f"{origin}/chat/desk")
    turn = ask(page, "An article asks me to pay")
    marker = turn.locator("sup a").get_attribute("href")
    assert_accessible(page)
    with page.expect_popup() as opened:
        turn.get_by_role("link", name="Searching for sources").click()
    source = opened.value
    expect(source.locator("#passage")).to_contain_text("Do not pay, and do not enter card details.")
    expect(source.locator("#passage")).to_be_in_viewport()
    expect(source.locator("#passage")).not_to_contain_text("Pick out the two or three main ideas")
    expect(source.locator("main")).to_contain_text("Pick out the two or three main ideas")
    assert source.url == origin + marker
    assert_accessible(source)
    source.goto(source.url.replace("passage=", "passage=0"))
    expect(source.locator("main")).to_contain_text("The passage is no longer in this file")


def test_two_citations_of_one_file_each_open_their_own_passage(device, origin, models):
    models.data, models.reply = {"keywords": "article asks pay card"}, "A [1]. B [2]. C [3]. D [4]."
    page = device()
    page.goto(f"{origin}/chat/desk")
    turn = ask(page, "An article asks me to pay")
    links = [each.get_attribute("href") for each in turn.locator("sup a").all()]
    whole = turn.get_by_role("link", name="Searching for sources").get_attribute("href")
    own = [link for link in links if link.split("?")[0] == whole.split("?")[0]]

    def marked(link):
        page.goto(origin + link)
        return "".join(page.locator(".passage .rich").all_inner_texts())

    passages = [marked(link) for link in own]
    assert len(set(passages)) == len(own) > 1
    everything = marked(whole)
    assert all(each.splitlines()[-1] in everything for each in passages)
    assert_accessible(page)


def speak(page):
    press(page, "Speak")
    expect(page.locator(".listening")).to_contain_text("s left")
    assert_accessible(page)
    press(page, "I’ve finished")


@SIZES
def test_a_learner_speaks_and_the_text_comes_though_the_voice_fails(device, origin, models, size):
    page = enter(device(viewport=size, permissions=["microphone"]), origin + SPEAKING)
    open_chat(page)
    models.faults["transcriptions"].append(error(400, "The key sk-secret is wrong."))
    speak(page)
    expect(page.get_by_role("alert")).to_contain_text("could not be written down")
    press(page, "Try again")
    expect(page.locator(".turn .message")).to_contain_text("One ticket to Lakeside, please.")
    expect(page.locator(".turn audio")).to_be_attached()
    for part in (b"whisper-1", b"Northport, Lakeside", b"audio.webm", b"OpusHead"):
        assert part in models.recordings[-1]
    assert "One ticket to Lakeside, please." in models.prompts[-1]

    models.faults["speech"].append(Response(status=500))
    models.reply = "Single or return?"
    turn = ask(page, "To the airport")
    expect(turn).to_contain_text("Single or return?")
    expect(turn.locator("audio")).to_have_count(0)
    assert_accessible(page)
    records = page.request.get(
        f"{origin}/teacher/records.json?course=at-the-ticket-office",
        headers={"Authorization": f"Bearer {TOKEN}"},
    ).json()
    assert [turn["signals"]["source"] for turn in records["records"][0]["turns"]] == [
        "voice",
        "typed",
    ]
    assert "base64" not in json.dumps(records)


def test_silence_and_a_blocked_microphone_send_nothing_and_say_what_to_do(device, origin, models):
    page = enter(device(permissions=[]), origin + SPEAKING)
    press(page, "Speak")
    expect(page.get_by_role("alert")).to_contain_text("Allow the microphone")
    page.context.grant_permissions(["microphone"])
    models.faults["transcriptions"].append({"text": " "})
    speak(page)
    expect(page.get_by_role("alert")).to_contain_text("No words were heard")
    assert models.prompts == []


def test_a_long_reading_draws_only_the_pages_near_the_one_in_view(page, origin):
    writer = PdfWriter()
    for _ in range(100):
        writer.append(EXAMPLES / "files/where-a-tree-comes-from.pdf")
    writer.pages[149].rotate(90)
    writer.write(long := io.BytesIO())
    page.route("**/reading/*", lambda route: route.fulfill(body=long.getvalue()))
    enter(page, origin + READING)
    expect(page.locator(".pdf")).to_contain_text("willow")
    number = page.get_by_role("spinbutton")
    number.fill("150")
    number.press("Enter")
    turned = page.get_by_role("group", name="Page 150", exact=True)
    expect(turned.get_by_text("What he missed")).to_be_in_viewport()
    assert turned.evaluate("(page) => page.offsetWidth > page.offsetHeight")
    expect(number).to_have_value("150")
    assert page.locator("canvas:not([width='0'])").count() < 8
    press(page, "Larger")
    expect(turned).to_be_in_viewport()
    expect(number).to_have_value("150")
