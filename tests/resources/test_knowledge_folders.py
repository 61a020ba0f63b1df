"""The connectors that make knowledge folders from web pages."""

import pytest

from hornbook import HornbookError
from hornbook.resources import Choices, use_resource
from tests.resources.makers import GUIDES, guide, written

WWC, IM = "wwc-practice-guides", "illustrative-mathematics"
LESSON = """<html><body><nav>Menu</nav><p>Grade 6</p><h1>Lesson 2</h1><p>Cut &lt;p&gt;it up.</p>
<img src="a.png" alt="A tangram"><div><img src="a.png" alt="A tangram"></div><img src="b.png">
<p>1</p><p>1</p>
<p>IM 6–8 Math was originally developed by others.</p><p>Privacy</p></body></html>"""


def pages(resource, path=None, **choices):
    folder = use_resource(resource, Choices(**choices), from_path=path).made.path
    return {file.name: file.read_text("utf-8") for file in folder.iterdir()}


def test_a_guide_is_its_recommendations_with_their_ratings(makers):
    makers.files = GUIDES

    assert pages(WWC) == {
        "teaching-fractions-k-8.md": """\
# Teaching Fractions, K–8

A What Works Clearinghouse practice guide, released September 2010. In the public domain. \
From https://ies.ed.gov/ncee/wwc/PracticeGuide/15

For teachers & coaches.

## Recommendation 1 (Moderate Evidence)

Use number lines for fractions & decimals.

More: https://ies.ed.gov/ncee/wwc/Docs/1.pdf#page=3

## Recommendation 3

Build on sharing.

More: https://ies.ed.gov/ncee/wwc/Docs/3.pdf#page=3
"""
    }
    assert len(makers.asked) == 3


def test_pages_saved_by_a_browser_are_found_and_a_shared_title_loses_neither(tmp_path):
    page = guide("Reading", ("Strong Evidence", "Read."))
    files = {"practiceguides.html": GUIDES["/practiceguides"], "15.html": page, "9.htm": page}

    assert sorted(pages(WWC, written(tmp_path, files))) == ["reading-9.md", "reading.md"]


@pytest.mark.parametrize(
    ("resource", "files", "said"),
    [
        (WWC, {"": "<p>We have moved.</p>"}, r"wwc/practiceguides .* links to no guide"),
        (WWC, GUIDES | {"/PracticeGuide/15": "<p>New</p>"}, "has no recommendation"),
        (IM, {"": "<p>We have moved.</p>"}, r"students/1/1/index\.html .* links to no lesson"),
    ],
)
def test_a_redesigned_site_is_a_changed_format(makers, resource, files, said):
    makers.files = files

    with pytest.raises(HornbookError, match=said):
        pages(resource)


def test_a_unit_is_its_lessons_and_another_unit_takes_its_place(makers):
    for unit in ("1/1", "2/3"):
        links = (f'<a href="/MS/students/{unit}/{n}/index.html">{n}</a>' for n in (10, 2, 2))
        makers.files[f"students/{unit}/index.html"] = "".join(links)
    makers.files["index.html"] = LESSON

    first = pages(IM)
    other = pages(IM, grade="7", unit="3")

    text, _, credit = first["grade-6-unit-1-lesson-02.md"].partition("\n\nFrom ")
    assert text == "# Lesson 2\n\nCut it up.\n\n[Picture: A tangram]\n\n1\n\n1"
    assert credit.startswith("https://im.kendallhunt.com/MS/students/1/1/2/index.html\n")
    assert "Open Up Resources" in credit
    assert sorted(other) == ["grade-7-unit-3-lesson-02.md", "grade-7-unit-3-lesson-10.md"]
    assert (pages(IM), len(makers.asked)) == (other, 6)
