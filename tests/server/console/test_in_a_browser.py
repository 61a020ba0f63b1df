"""A teacher sets a class up in Chromium, by what the pages say."""

from itertools import cycle

import httpx
import pytest
from playwright.sync_api import expect

from hornbook.server import create_app
from hornbook.testing import ScriptedModel
from tests.chromium import assert_accessible, browser, listening  # noqa: F401
from tests.server.console.teachers import TOKEN, Learner

PHONE = {"width": 360, "height": 740}
MARKUP = "<img src=x onerror=alert(1)>"
WIDTH_AND_FOREIGN = """[
  document.documentElement.scrollWidth, document.querySelectorAll("script, img:not(.qr)").length
]"""


@pytest.fixture
def origin(tmp_path):
    app = create_app([], token=TOKEN, data_dir=tmp_path, services={"chat": ScriptedModel()})
    with listening(app) as served:
        yield served


def run_a_class(page, origin):
    """Stops at each page, with its name."""

    def click(name, role="link"):
        # Nothing on these pages moves, so there is no need to wait for it to stand still.
        page.get_by_role(role, name=name).first.click(force=True)
        page.wait_for_load_state()

    page.goto(f"{origin}/")
    yield "sign-in"
    page.get_by_label("token").fill(TOKEN)
    click("Sign in", "button")
    click("Add Same-size pieces", "button")
    click("Settings")
    page.get_by_label("With a personal code").check()
    click("Save", "button")
    expect(page.get_by_role("status")).to_contain_text("Saved as version 2")
    yield "settings"

    click("People")
    saved = f"Name;Class\r\nZoë O’Neil;7A\r\nJosé Muñoz;7B\r\n{MARKUP};7B\r\n".encode("cp1252")
    file = {"name": "class.csv", "mimeType": "text/csv", "buffer": saved}
    page.get_by_label("Or choose a file").set_input_files(file)
    click("Read the list", "button")
    page.get_by_text("Read other rows").click()
    yield "class-list"
    click("Yes, add 3 learners", "button")
    yield "people"
    code = page.get_by_role("row", name="Zoë O’Neil").locator(".code").inner_text()
    click("Print the codes")
    yield "cards"

    with httpx.Client(base_url=origin) as client:
        zoe = Learner(client, code)
        zoe.beg(5)
        zoe.say(f"I am scared to go home {MARKUP}")
        zoe.answer("halves-and-fifths", "3/7", "3/10", "3/7")
        zoe.answer("thirds-and-ninths", "7/9")
        zoe.answer("tenths-less-quarters", "1", "2", "3")
    click("Activities")
    click("Who needs help")
    expect(page.get_by_text("Stuck on question 6")).to_be_visible()
    yield "grid"
    click("Change the question or its answer")
    page.get_by_label("Try an answer").fill("twelve")
    click("Try it", "button")
    expect(page.get_by_role("status")).to_contain_text("marked right")
    yield "question"
    click("Back to the questions")
    page.get_by_text("Add a question").first.click()
    yield "questions"
    click("Choose one")
    yield "new-question"
    click("Activities")
    yield "course"
    click("How the AI helps")
    yield "activity"
    click("read what happened")
    yield "teacher"
    click("Accept this change", "button")
    expect(page.locator("#teaching .current")).to_have_text("Ask first (now)")
    click("Read each learner’s work")
    yield "progress"
    click("Zoë O’Neil")
    page.get_by_text("Forget this learner").click()
    yield "learner"

    click("Chat pages")
    yield "chats"
    click("Set up a page")
    page.get_by_label("The page is open").check()
    click("Save", "button")
    yield "chat"
    with httpx.Client(base_url=origin) as client:
        Learner(client).say(MARKUP, page.locator(".address").get_attribute("href"))
    click("Chat pages")
    click("Conversations")
    yield "conversations"
    click("Read or erase")
    yield "conversation"
    click("Knowledge")
    notes = {
        "name": "notes.md",
        "mimeType": "text/plain",
        "buffer": b"Fold a paper strip into thirds, then in half.",
    }
    page.get_by_label("Files", exact=True).set_input_files(notes)
    click("Add the files", "button")
    page.get_by_label("What a learner might ask").fill("paper")
    click("Search", "button")
    expect(page.get_by_text("Fold a paper strip into thirds, then in half.")).to_be_visible()
    yield "knowledge"
    click("Versions")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download version 5").click()
    assert download.value.suggested_filename == "same-size-pieces-v5.viable.zip"
    yield "versions"
    for name, link in (("home", "Courses"), ("chooser", "What happened"), ("model", "AI model")):
        click(link)
        yield name
    click("Courses")
    click("Make an assistant")
    yield "assistant"
    click("Sign out", "button")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_every_page_is_accessible_fits_the_screen_and_loads_nothing(browser, origin):  # noqa: F811
    page = browser.new_page(viewport=PHONE)
    complaints, kinds = [], set()
    page.on("console", lambda said: said.type == "error" and complaints.append(said.text))
    page.on("request", lambda request: kinds.add(request.resource_type))
    pages = {name: page.content() for name in run_a_class(page, origin)}
    # They have no script, so each is written into one document, where axe-core is loaded once.
    # They share their colours, so each is checked in one scheme.
    for (name, html), scheme in zip(pages.items(), cycle(("light", "dark"))):
        page.emulate_media(color_scheme=scheme)
        page.set_content(html)
        assert_accessible(page)
        width, foreign = page.evaluate(WIDTH_AND_FOREIGN)
        assert (width <= PHONE["width"], foreign) == (True, 0), name
    assert (complaints, kinds) == ([], {"document"})
