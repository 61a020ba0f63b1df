"""The Python in the manual runs, and its links lead somewhere."""

import re
import tomllib
from pathlib import Path

import pytest

from tests.endpoint import Endpoint

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("spec/*.md")]


def python_of(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def name(page):
    return str(page.relative_to(ROOT))


# The frameworks have a virtual environment of their own, and test_frameworks.py runs their page.
RUN_HERE = [page for page in PAGES if python_of(page) and page.name != "frameworks.md"]


@pytest.mark.parametrize("page", RUN_HERE, ids=name)
def test_a_pages_python_runs_from_top_to_bottom(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    with Endpoint(otherwise="PASS") as endpoint:
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
        for block in python_of(page):
            exec(compile(block, name(page), "exec"), names)

    assert names.keys() > {"__builtins__"}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_a_pages_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)

    assert [target for target in targets if not (page.parent / target).exists()] == []


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_a_pages_links_lead_to_headings(page):
    links = re.findall(r"\]\((?!https?:)([\w./-]*)#([\w-]+)\)", page.read_text("utf-8"))

    assert [
        (file, anchor)
        for file, anchor in links
        if anchor not in anchors_of(page.parent / (file or page.name))
    ] == []


def test_the_architecture_page_has_the_layers_of_the_import_contracts():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]
    layers = [row.split(" | ") for one in contracts["contracts"] for row in one.get("layers", [])]
    page = (ROOT / "docs/contributors/architecture.md").read_text("utf-8")
    rows = re.findall(r"^\| (`.*?) \|", page.partition("## Layers")[2], re.M)

    assert [re.findall(r"\w+", row) for row in rows] == layers
