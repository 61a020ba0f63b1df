"""The pages' shells, their policies and their assets."""

import json

import pytest
from bs4 import BeautifulSoup
from starlette.applications import Starlette
from starlette.testclient import TestClient

from hornbook.server.learner.pages.assets import ASSETS, asset_routes
from hornbook.server.learner.pages.colours import DEFAULT, accents
from hornbook.server.learner.pages.documents import PageRoot, activity_page, chat_page, notice_page
from tests.server.learner_pages.school import MARKUP

HOST = "https://host.example"


def policy(response):
    return dict(
        rule.split(" ", 1) for rule in response.headers["Content-Security-Policy"].split("; ")
    )


def told(response):
    return json.loads(BeautifulSoup(response.body, "lxml").find(id="settings").string)


def test_an_authors_markup_stays_text_in_every_field():
    fields = ("title", "tagline", "greeting", "placeholder", "notice", "color", "theme")
    profile = dict.fromkeys(fields, MARKUP) | {"starters": [MARKUP + "\ud800"]}
    response = chat_page(PageRoot(), "a", profile, {})
    page = BeautifulSoup(response.body, "lxml")
    assert not page.select("img, b")
    assert [script["type"] for script in page.select("script")] == [
        *["application/json"] * 2,
        "module",
    ]
    assert page.h1.string == page.textarea["placeholder"] == MARKUP
    assert told(response)["chat"]["starters"] == profile["starters"]
    notice = BeautifulSoup(notice_page(PageRoot(), MARKUP, MARKUP).body, "lxml")
    assert not notice.select("img, b, script")


@pytest.mark.parametrize(
    ("allowed", "asking", "ancestors", "host"),
    [
        ([], HOST, "*", HOST),
        ([], "*", "*", None),
        ([HOST], HOST, f"'self' {HOST}", HOST),
        ([HOST], "https://other.example", f"'self' {HOST}", None),
    ],
)
def test_a_chat_is_framed_by_and_talks_to_its_allowed_sites(allowed, asking, ancestors, host):
    settings = {"allowed_sites": allowed}
    response = chat_page(PageRoot(), "a", {"title": "A"}, settings, mode="widget", host_site=asking)
    assert (policy(response)["frame-ancestors"], told(response)["host"]) == (ancestors, host)


def test_an_activity_frames_only_its_own_panels_and_no_other_site_frames_it():
    workspace = {"embed_origins": [HOST, "https://a.example; script-src *"]}
    activity = {"key": "k", "title": "T", "workspace": workspace}
    rules = policy(activity_page(PageRoot(), "c", {"title": "C"}, activity))
    assert rules["frame-src"] == HOST
    assert rules["script-src"] == rules["frame-ancestors"] == "'self'"


def test_a_colour_is_changed_only_as_far_as_legibility_needs():
    assert accents("#245a8d")[0] == "#245a8d"
    assert accents("#ffd400")[1] == "#ffd400"
    assert accents("#ffd400")[0] == "#705d00"
    assert accents("red; x: y") == accents(DEFAULT)


def test_assets_are_sent_once_and_nothing_else_is():
    client = TestClient(Starlette(routes=asset_routes()))
    first = client.get(f"{ASSETS}/chat/page.mjs")
    again = client.get(f"{ASSETS}/chat/page.mjs", headers={"If-None-Match": first.headers["ETag"]})
    assert (first.status_code, again.status_code) == (200, 304)
    assert client.get(f"{ASSETS}/..%2Fassets.py").status_code == 404
    script = client.get("/embed.js")
    assert script.headers["Cache-Control"] == "max-age=300"
    assert script.content == client.get("/v1/agents/embed.js").content
