"""`knowledge refresh`, on a web that exists only in memory."""

import asyncio
import gzip
import hashlib
import json
from pathlib import Path

import httpx
import pytest

from hornbook._deployment.refresh import crawler
from hornbook._deployment.refresh import package as refreshing
from hornbook.services import Knowledge, KnowledgeRequest
from hornbook.services.web import transport
from tests.services.web.stub import StubWeb

SITE = "https://example.org"
OLD_TIME = "2020-06-01T00:00:00.000Z"


class Site(StubWeb):
    """`pages` maps a path to its text, its status, or the arguments of `serve`."""

    def __init__(self):
        super().__init__()
        self.pages = {}
        self.pauses = []

    def answer(self, request):
        page = self.pages.get(request.url.path, 404)
        if isinstance(page, str):
            page = {"body": page.encode(), "content_type": "text/html"}
        self.serve(**{"status": page} if isinstance(page, int) else page)
        return super().answer(request)

    async def sleep(self, seconds):
        self.pauses.append(seconds)

    @property
    def asked(self):
        return [request.url.path for request in self.requests]


@pytest.fixture(autouse=True)
def site(monkeypatch):
    site = Site()
    monkeypatch.setattr(transport, "resolve", site.resolve)
    monkeypatch.setattr(transport, "network", lambda: httpx.MockTransport(site.answer))
    monkeypatch.setattr(crawler, "sleep", site.sleep)
    return site


@pytest.fixture
def refresh(hornbook, save):
    """Refresh a package of one website, which has `old` copies of some paths."""

    def run(*flags, old=(), extra=None, **website):
        snapshot = []
        for number, path in enumerate(old):
            Path(f"old-{number}.md").write_text(f"Old {path}")
            snapshot.append({"url": SITE + path, "path": f"old-{number}.md", "read_at": OLD_TIME})
        websites = [{"url": f"{SITE}/", "snapshot": snapshot} | website]
        base = {"ref": "kb", "name": "Guides", "websites": websites}
        package = {"format": "viable.course-package", "version": 1, "knowledge_bases": [base]}
        file = save("package.json", package | (extra or {}))
        ran = hornbook("knowledge", "refresh", file, "--out", "out", "--json", *flags)
        [ran.site] = json.loads(ran.out)["sites"]
        ran.package = json.loads(Path("out/package.viable.json").read_text())
        ran.snapshot = ran.package["knowledge_bases"][0]["websites"][0]["snapshot"]
        ran.pages = {
            page["url"].removeprefix(SITE): Path("out", page["path"]).read_text("utf-8").strip()
            for page in ran.snapshot
        }
        return ran

    return run


def listing(*paths):
    return {"kind": "list", "urls": [SITE + path for path in paths]}


def links(*addresses):
    return "Index " + " ".join(f'<a href="{address}">link</a>' for address in addresses)


def sitemap(*entries, root="urlset", tag="url"):
    rows = "".join(f"<{tag}><loc>{u}</loc><lastmod>{at}</lastmod></{tag}>" for u, at in entries)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{rows}</{root}>'


def test_a_page_is_saved_as_markdown_that_a_search_then_finds(refresh, site):
    site.pages["/"] = (
        '<title>Léaves</title><nav>Menu</nav><h1>Trees</h1><p>See <a href="https://example.com/">'
        'the roots</a> and <img src="a.png" alt="a leaf">, by which a tree feeds itself.</p>'
    )
    ran = refresh()
    text = "# Trees\n\nSee the roots and a leaf, by which a tree feeds itself.\n"
    [page] = ran.snapshot
    assert page.pop("read_at") > OLD_TIME
    assert page == {
        "url": f"{SITE}/",
        "title": "Léaves",
        "path": "files/page-0001.md",
        "bytes": len(text),
        "sha256": hashlib.sha256(text.encode()).hexdigest(),
    }
    counts = {"read": 1, "kept": 0, "gone": 0, "failed": [], "left": 0, "stopped": None}
    assert (ran.status, ran.site) == (0, {"knowledge_base": "kb", "url": f"{SITE}/", **counts})
    request = KnowledgeRequest(knowledge_bases=["kb"], query="roots", top_k=1, min_score=0)
    [found] = asyncio.run(Knowledge("out/package.viable.json")(request))
    assert "the roots" in found["text"]


def test_a_crawl_goes_breadth_first_and_stays_in_its_folder(refresh, site):
    elsewhere = ("/other", "https://example.com/g/x", "http://example.org/g/y", "a.PDF", "s.css")
    site.pages = {"/g/start": links("a#top", "a", "b", *elsewhere), "/g/a": links("deep", "start")}
    site.pages |= {"/g/b": "B", "/g/deep": "Deep"}
    refresh(url=f"{SITE}/g/start")
    assert site.asked == ["/robots.txt", "/g/start", "/g/a", "/g/b", "/g/deep"]


def test_a_crawl_stops_at_max_pages_and_keeps_what_it_did_not_reach(refresh, site):
    site.pages = {"/": links("a", "b"), "/a": "A", "/b": "B"}
    assert refresh(max_pages=2, old=["/b"]).pages == {
        "/": "Index link link",
        "/a": "A",
        "/b": "Old /b",
    }


def test_two_addresses_of_one_page_give_one_copy(refresh, site):
    site.pages = {"/a": "A", "/b": {"status": 301, "location": "/a"}}
    assert refresh(**listing("/a", "/b")).pages == {"/a": "A"}


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (500, "status 500"),
        ("<script>1</script>", "no text"),
        ("x" * (2**20 + 1), "limit"),
        ({"body": b"%PDF", "content_type": "application/pdf"}, "application/pdf"),
        ({"status": 302, "location": "http://example.org/"}, "https"),
        ({"status": 302, "location": "https://inside.example.org/"}, "private"),
    ],
    ids=["error", "empty", "large", "pdf", "http", "private"],
)
def test_a_page_that_fails_keeps_its_old_copy(refresh, site, answer, reason):
    site.names["inside.example.org"] = ["10.0.0.1"]
    site.pages["/a"] = answer
    ran = refresh(old=["/a"], **listing("/a"))
    assert (ran.status, ran.pages, ran.site["kept"]) == (0, {"/a": "Old /a"}, 1)
    assert ran.snapshot[0]["read_at"] == OLD_TIME
    assert reason in ran.site["failed"][0]["reason"]
    assert site.asked == ["/robots.txt", "/a"]


@pytest.mark.parametrize("status", [404, 410])
def test_a_page_that_is_gone_is_dropped_and_an_empty_site_fails(refresh, site, status):
    site.pages["/a"] = status
    ran = refresh(old=["/a"], **listing("/a"))
    assert (ran.status, ran.pages, ran.site["gone"]) == (1, {}, 1)


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_site_is_left_alone_and_the_rest_is_kept(refresh, site, status):
    site.pages = {"/a": "A", "/b": status, "/c": "C"}
    ran = refresh(old=["/b", "/c"], **listing("/a", "/b", "/c"))
    assert ran.pages == {"/a": "A", "/b": "Old /b", "/c": "Old /c"}
    assert str(status) in ran.site["stopped"]
    assert "/c" not in site.asked


def test_robots_rules_for_everyone_are_obeyed(refresh, site):
    rules = "User-agent: other\nDisallow: /\nUser-agent: *\nDisallow: /p\nAllow: /pub\n"
    site.pages = dict.fromkeys(["/private", "/public", "/a.tmp", "/a.tmpl"], "Text")
    site.pages["/moved"] = {"status": 302, "location": "/private"}
    paths = list(site.pages)
    site.pages["/robots.txt"] = rules + "Disallow: /*.tmp$"
    ran = refresh(**listing(*paths))
    assert list(ran.pages) == ["/public", "/a.tmpl"]
    assert all("robots.txt" in failure["reason"] for failure in ran.site["failed"])
    assert "/a.tmp" not in site.asked


@pytest.mark.parametrize(("delay", "asked", "pause"), [(9, 2, 9), (1, 8, 8), (1, 600, 30)])
def test_the_pause_is_the_longer_of_the_two_up_to_a_limit(refresh, site, delay, asked, pause):
    site.pages = {"/robots.txt": f"User-agent: *\nCrawl-delay: {asked}", "/a": "A", "/b": "B"}
    refresh("--delay", delay, **listing("/a", "/b"))
    assert site.pauses == [pytest.approx(pause, abs=2)] * 2


def test_a_sitemap_brings_what_changed_and_drops_what_it_no_longer_lists(refresh, site):
    index = sitemap(
        (f"{SITE}/map.gz", ""), (f"{SITE}/all.xml", ""), root="sitemapindex", tag="sitemap"
    )
    pages = [(f"{SITE}/g/same", "2020-05-01"), (f"{SITE}/g/new", "2020-07-01T10:00:00Z")]
    site.pages = {
        "/robots.txt": f"Sitemap: {SITE}/all.xml",
        "/all.xml": index,
        "/map.gz": {"body": gzip.compress(sitemap(*pages, (f"{SITE}/out", "")).encode())},
        "/g/new": "New",
    }
    ran = refresh(kind="sitemap", path_prefix=f"{SITE}/g/", old=["/g/same", "/g/new", "/g/old"])
    assert ran.pages == {"/g/same": "Old /g/same", "/g/new": "New"}
    assert site.asked == ["/robots.txt", "/all.xml", "/map.gz", "/g/new"]


@pytest.mark.parametrize("answer", [404, "<html>Moved</html>", "<urlset>", "<a>" * 999])
def test_a_sitemap_that_cannot_be_read_loses_no_page(refresh, site, answer):
    site.pages["/sitemap.xml"] = answer
    ran = refresh(kind="sitemap", old=["/a"])
    assert ran.pages == {"/a": "Old /a"}
    assert [failure["url"] for failure in ran.site["failed"]] == [f"{SITE}/sitemap.xml"]


def test_a_sitemaps_entities_read_no_file(refresh, site, tmp_path):
    (tmp_path / "secret").write_text("secret")
    doctype = f'<!DOCTYPE urlset [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    site.pages["/map.xml"] = doctype + sitemap((f"{SITE}/&e;", ""))
    refresh(kind="sitemap", url=f"{SITE}/map.xml")
    assert site.asked == ["/robots.txt", "/map.xml", "/"]


def test_pages_that_do_not_fit_are_counted_and_noted(refresh, site, monkeypatch):
    monkeypatch.setattr(refreshing, "_PACKAGE_BYTES", 15)
    site.pages = dict.fromkeys(["/a", "/b", "/c"], "Ten bytes")
    ran = refresh(**listing("/a", "/b", "/c"))
    assert (list(ran.pages), ran.site["left"]) == (["/a"], 2)
    assert ran.package["notes"][0].endswith(f"2 of {SITE}/")


def test_files_are_copied_and_never_overwritten_even_in_place(refresh, site, hornbook):
    Path("files").mkdir()
    Path("files/page-0001.md").write_text("Mine")
    site.pages["/"] = "First"
    refresh(extra={"files": [{"ref": "f", "name": "mine.md", "path": "files/page-0001.md"}]})
    site.pages["/"] = 500
    again = hornbook("knowledge", "refresh", "out", "--out", "out")
    assert f"{SITE}/: 0 read, 1 kept, 0 gone" in again.out
    assert [file.read_text() for file in sorted(Path("out/files").iterdir())] == ["Mine", "First\n"]


def test_a_file_outside_the_package_is_refused_before_anything_is_written(hornbook, save):
    package = {"format": "viable.course-package", "version": 1, "course": {"title": "T"}}
    file = save("p.json", package | {"files": [{"ref": "f", "name": "f.md", "path": "../f.md"}]})
    ran = hornbook("knowledge", "refresh", file, "--out", "out")
    assert (ran.status, Path("out").exists()) == (1, False)
    assert "leads out of the package" in ran.err


def test_only_a_course_package_is_taken(hornbook, save):
    ran = hornbook("knowledge", "refresh", save("graph.json", {"nodes": []}), "--out", "out")
    assert ran.status == 1
    assert "Only a course package" in ran.err
