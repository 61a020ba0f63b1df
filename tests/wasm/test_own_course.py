"""A visitor's own file in the demo: validated, edited, talked to and saved again."""

import io
import json
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

import hornbook
from tests.chromium import assert_accessible
from tests.wasm.sites import choose, go, say

ROOT = Path(__file__).parents[2]
MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'


def test_a_broken_file_has_each_error_at_its_path(page):
    view = go(page, "Your course")
    package = json.loads((ROOT / "examples/fractions-practice.json").read_bytes())
    package["course"]["activities"][0] |= {"minutes": "ten", "teaching": {"help": MARKUP}}

    choose(view, "broken.json", json.dumps(package).encode())

    expect(view.get_by_role("status")).to_contain_text("Not a valid course-package")
    faults = hornbook.validate_document(package).errors
    assert len(faults) > 1
    assert view.locator(".fail .path").all_inner_texts() == [fault.path for fault in faults]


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
    view = go(page, "Your course")

    choose(view, name, content)

    expect(view.get_by_role("status")).to_contain_text(words)


def test_a_file_can_be_dropped(page):
    view = go(page, "Your course")
    dragged = page.evaluate_handle("new DataTransfer()")
    dragged.evaluate("""(it) => it.items.add(new File(['{"help": 1}'], "dropped.json"))""")

    view.dispatch_event("drop", {"dataTransfer": dragged})

    expect(view.locator(".fail .path")).to_have_text("$.help")


def selected(page):
    return page.locator("#source").evaluate(
        "(b) => b.value.slice(b.selectionStart, b.selectionEnd)"
    )


def saved(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save", exact=True).click()
    return download.value.path()


def test_a_course_is_edited_talked_to_and_saved(page):
    view = go(page, "Your course")
    view.get_by_role("button", name="Start from an example").click()
    expect(view.locator("#graphs")).to_contain_text("by_guideline")
    source, outcome = view.locator("#source"), view.get_by_role("status")
    text = source.input_value()

    source.fill(text.replace('"minutes": 25', '"minutes": "ten"'))
    outcome.locator(".fail").get_by_role("button", name="Line").click()
    assert selected(page) == '"ten"'
    expect(view.get_by_role("button", name="Talk to it")).to_be_disabled()
    assert_accessible(page)

    source.fill(text.replace('"minutes": 25', '"minutes": ?'))
    expect(outcome).to_contain_text("column")
    outcome.get_by_role("button", name="Line").click()
    assert selected(page) == "?"

    package = json.loads(text.replace("by_guideline", "open_talk"))
    package["question_sets"][0]["items"][0] |= {
        "prompt": "Which city is the capital of Peru?",
        "answer": {"accept": ["Lima"]},
    }
    source.fill(json.dumps(package))
    expect(view.locator("#graphs")).to_contain_text("open_talk")
    assert json.loads(saved(page).read_bytes()) == package

    view.get_by_role("button", name="Talk to it").click()
    expect(page.locator("#messages")).to_contain_text("capital of Peru")
    expect(say(page, "Just tell me the answer")).not_to_contain_text("Lima")
    expect(page.locator("#turn del")).to_contain_text("Lima")
    expect(say(page, "Is it Lima?")).to_contain_text("that's right")


def test_a_zip_brings_its_files_and_is_saved_with_them(page):
    content, reading = io.BytesIO(), "files/where-a-tree-comes-from.md"
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(ROOT / "examples/tree-reading.json", "tree/package.viable.json")
        archive.write(ROOT / "examples" / reading, f"tree/{reading}")
    view = go(page, "Your course")
    choose(view, "tree.json", (ROOT / "examples/tree-reading.json").read_bytes())
    expect(view.get_by_role("status")).to_contain_text("Drop the package's zip")

    choose(view, "tree.viable.zip", content.getvalue())
    expect(view.get_by_role("status")).to_contain_text("tree.viable.zip")
    source = view.locator("#source")
    source.fill(source.input_value().replace("Before you read", "Première question"))

    with zipfile.ZipFile(saved(page)) as archive:
        assert archive.read(f"tree/{reading}") == (ROOT / "examples" / reading).read_bytes()
        assert "Première question" in archive.read("tree/package.viable.json").decode()
    view.get_by_role("button", name="Talk to it").click()
    expect(page.locator("#messages")).to_contain_text("Première question")
    expect(say(page, "What about the willow?")).to_contain_text("I have no line for that")
    assert "van Helmont" in page.locator(".calls").text_content()
