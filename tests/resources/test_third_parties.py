"""Another package's connector, found by its entry point. It is the one that the manual writes."""

import re
import sys
from pathlib import Path

import pytest

from hornbook import HornbookError
from hornbook.resources import get_resource, list_resources, use_resource
from tests.endpoint import Endpoint, Response
from tests.resources.makers import written

MANUAL = (Path(__file__).parents[2] / "docs/researchers/connectors.md").read_text("utf-8")
MODULE = re.search(r"^```python\n(.*?)^```", MANUAL, re.M | re.S)[1]
SUMS = b'[{"id": "a", "question": "What is 2 + 3?", "answer": "5"}]'


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(more="", name="town-sums"):
        files = {
            "town_sums.py": f"{MODULE}\nfrom dataclasses import replace\n{more}",
            "town_sums-1.dist-info/METADATA": "Name: town-sums\nVersion: 1\n",
            "town_sums-1.dist-info/entry_points.txt": (
                f"[hornbook.connectors]\n{name} = town_sums:CONNECTOR\n"
            ),
        }
        monkeypatch.syspath_prepend(written(tmp_path / "site", files))
        sys.modules.pop("town_sums", None)

    yield install
    sys.modules.pop("town_sums", None)


def test_it_is_listed_fetched_through_a_redirect_and_credited(install):
    with Endpoint(Response(status=302, headers={"Location": "/b"}), Response([SUMS])) as site:
        install(f"URL = '{site.origin}/sums.json'")

        (case,) = use_resource("town-sums").made.cases

    (row,) = (row for row in list_resources(connected=True) if row["id"] == "town-sums")
    assert case["name"] == "Town Sums a: asks for the answer"
    assert case["source"]["license"] == ["CC-BY-4.0"]
    assert (row["as"], bool(row["fetched_at"])) == (["test-suite"], True)
    assert site.requests[0].headers["User-Agent"].startswith("hornbook/")


def test_a_connection_that_closes_early_is_no_copy(install):
    with Endpoint(Response([SUMS], headers={"Content-Length": "999"})) as site:
        install(f"URL = '{site.origin}/sums.json'")

        with pytest.raises(HornbookError, match=f"Could not fetch {site.origin}/sums.json"):
            get_resource("town-sums")


def test_a_new_version_or_a_new_limit_is_not_served_by_the_old_copy(install, makers):
    makers.files["sums.json"] = SUMS
    install()
    get_resource("town-sums")

    install("CONNECTOR = replace(CONNECTOR, version=2)")
    assert not get_resource("town-sums").reused

    install("CONNECTOR.about.license['terms'] = 'For research only.'")
    with pytest.raises(HornbookError, match="For research only"):
        get_resource("town-sums")


@pytest.mark.parametrize("name", ["../outside", "fetched.json"])
def test_it_saves_only_files_of_its_own(install, tmp_path, name):
    install(f"CONNECTOR = replace(CONNECTOR, fetch=lambda source: source.save('{name}', ''))")

    with pytest.raises(HornbookError) as refusal:
        get_resource("town-sums", folder=tmp_path)

    assert (refusal.value.code, (tmp_path / "outside").exists()) == ("resource_path", False)


@pytest.mark.parametrize(
    "fault",
    ["import nothing_of_the_kind", "CONNECTOR = 5", "CONNECTOR = replace(CONNECTOR, id='x')"],
)
def test_a_broken_one_is_named_and_hides_no_other(install, caplog, fault):
    install(fault)

    with pytest.raises(HornbookError, match=r"`town-sums` \(town_sums:CONNECTOR\) cannot be used"):
        get_resource("town-sums")

    assert "gsm8k" in [row["id"] for row in list_resources()]
    assert "town_sums:CONNECTOR" in caplog.text


def test_it_cannot_take_the_place_of_one_of_hornbooks(install, makers):
    install("CONNECTOR = replace(CONNECTOR, id='gsm8k')", name="gsm8k")

    with pytest.raises(HornbookError, match="openai/grade-school-math"):
        get_resource("gsm8k")
