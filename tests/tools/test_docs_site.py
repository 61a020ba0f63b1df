"""The site's builder, on a small repository. `make docs` builds and checks the real one in CI."""

import pytest

from tools.docs_site.__main__ import build_site
from tools.docs_site.links import link_faults

# MyST's own use of Sphinx.
pytestmark = pytest.mark.filterwarnings("ignore:'myst_parser.* is deprecated")

INDEX = """# The manual

## Hosts

| Page | Covers |
| --- | --- |
| [Guide](guide.md) | A host |
| [Specification](../spec/README.md) | The rules |
"""
FILES = {
    "README.md": "# Hornbook\n\n[A part](docs/guide.md#a-runs-end), [schemas](schemas).\n",
    "docs/README.md": INDEX,
    "docs/guide.md": "# Guide\n\n## A run's end\n\n[A file](../schemas/a.json)\n",
    "spec/README.md": "# Specification\n\n| Chapter |\n| --- |\n| [runs.md](runs.md) |\n",
    "spec/runs.md": "# Runs\n\n**RUN-7** A run ends.\n",
    "schemas/a.json": "{}",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def build(folder, **changes):
    site = write(folder / "site", {"demo/index.html": "<p>The demo"})
    return site, build_site(write(folder / "source", FILES | changes), site)


def test_the_site_has_navigation_the_demo_linked_folders_and_a_search_for_rules(tmp_path):
    site, faults = build(tmp_path)

    assert faults == []
    home = (site / "index.html").read_text("utf-8")
    for link in ("demo/index.html", "spec/runs.html", "docs/guide.html#a-run-s-end"):
        assert f'href="{link}"' in home
    assert 'href="a.json"' in (site / "schemas/index.html").read_text("utf-8")
    assert 'id="RUN-7"' in (site / "spec/runs.html").read_text("utf-8")
    assert '"run-7"' in (site / "searchindex.js").read_text("utf-8").lower()


def test_a_dead_link_or_a_page_that_the_index_lacks_fails_the_build(tmp_path, capsys):
    broken = "# Hornbook\n\n[A page](docs/gone.md), [a part](docs/guide.md#nowhere)\n"

    _, faults = build(tmp_path, **{"README.md": broken, "docs/unlisted.md": "# Unlisted\n"})

    assert faults
    warnings = capsys.readouterr().err
    assert [word for word in ("gone", "nowhere", "unlisted") if word not in warnings] == []


@pytest.mark.parametrize(
    ("html", "fault"),
    [
        ('<a href="gone.html">', "gone.html leads to no file"),
        ('<a href="../outside.html">', "../outside.html leads to no file"),
        ('<img src="gone.png">', "gone.png leads to no file"),
        ('<a href="b.html#gone">', "b.html#gone leads to no anchor"),
        ('<a href="#here">', "#here leads to no anchor"),
        ('<img src="//x.example/a.png">', "//x.example/a.png is loaded from another host"),
    ],
)
def test_a_fault_in_a_built_page_is_named(tmp_path, html, fault):
    fine = '<a href="b.html#here">b</a> <a href="https://x.example/">x</a>'
    pages = {"site/a.html": fine + html, "site/b.html": '<p id="here">', "outside.html": "<p>"}

    assert list(link_faults(write(tmp_path, pages) / "site")) == [f"a.html: {fault}."]
