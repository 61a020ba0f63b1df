"""The Python in the manual runs, and its links lead somewhere."""

import logging
import re
import tomllib
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.endpoint import Endpoint

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("spec/*.md")]
OTHER_PAGES = [*ROOT.glob("conformance/*.md"), *ROOT.glob("examples/**/README.md")]
MARKDOWN = MarkdownIt("commonmark").enable("table")


def python_of(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def name(page):
    return str(page.relative_to(ROOT))


# The frameworks have a virtual environment of their own, and test_frameworks.py runs their page.
RUN_HERE = [page for page in PAGES if python_of(page) and page.name != "frameworks.md"]


@pytest.mark.parametrize("page", RUN_HERE, ids=name)
def test_a_pages_python_runs_from_top_to_bottom(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    # A page may set up the log as an app would, which must not outlast its test.
    logger = logging.getLogger("hornbook")
    monkeypatch.setattr(logger, "handlers", [*logger.handlers])
    monkeypatch.setattr(logger, "propagate", logger.propagate)
    names = {}
    with Endpoint(otherwise="PASS") as endpoint:
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
        for block in python_of(page):
            exec(compile(block, name(page), "exec"), names)

    assert names.keys() > {"__builtins__"}


@cache
def tokens_of(page):
    return MARKDOWN.parse(page.read_text("utf-8"))


def anchors_of(page):
    """GitHub's anchors. A repeated heading gets -1, -2 and so on."""
    seen = Counter()
    for opening, heading in pairwise(tokens_of(page)):
        if opening.type == "heading_open":
            text = "".join(part.content for part in heading.children)
            anchor = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1


def is_dead(link, page):
    url = urlsplit(link)
    if url.scheme:
        return False
    target = (page.parent / unquote(url.path or page.name)).resolve()
    if url.fragment:
        return not target.is_file() or unquote(url.fragment) not in anchors_of(target)
    return not target.exists()


def dead_links(page):
    parts = [part for token in tokens_of(page) for part in token.children or []]
    links = [part.attrs.get("href") or part.attrs.get("src") for part in parts]
    return [link for link in links if link and is_dead(link, page)]


@pytest.mark.parametrize("page", PAGES + OTHER_PAGES, ids=name)
def test_a_pages_links_lead_to_files_and_headings(page):
    assert dead_links(page) == []


def test_a_dead_link_picture_or_anchor_is_found(tmp_path):
    (tmp_path / "b.md").write_text("# A `run`'s end\n# Twice\n# Twice\n```sh\n# comment\n```\n")
    (tmp_path / "a.md").write_text(
        "[a](b.md#a-runs-end) [b](b.md#twice-1) [c](.) `[d](code.md)`\n"
        "[e](gone.md) ![f](gone.png) [g](#gone) [h](b.md#comment)\n"
    )

    assert dead_links(tmp_path / "a.md") == ["gone.md", "gone.png", "#gone", "b.md#comment"]


def test_each_page_that_the_source_names_exists():
    folders = ("kernel/hornbook_kernel", "bindings/python", "tools", "examples")
    sources = [
        file
        for folder in folders
        for file in (ROOT / folder).rglob("*")
        if file.suffix in (".py", ".mjs", ".md", ".json")
    ]
    named = {
        page
        for file in [*sources, ROOT / "Makefile", ROOT / ".ci/run"]
        for page in re.findall(r"(?<![\w/])docs/[\w/-]+\.md", file.read_text("utf-8"))
    }

    assert len(named) > 20
    assert [page for page in named if not (ROOT / page).is_file()] == []


def test_the_architecture_page_has_the_layers_of_the_import_contracts():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]
    layers = [row.split(" | ") for one in contracts["contracts"] for row in one.get("layers", [])]
    page = (ROOT / "docs/contributors/architecture.md").read_text("utf-8")
    rows = re.findall(r"^\| (`.*?) \|", page.partition("## Layers")[2], re.M)

    assert [re.findall(r"\w+", row) for row in rows] == layers
