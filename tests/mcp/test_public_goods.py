"""The tools that search public data."""

import json

import hornbook
from tests.mcp.test_tools import data, failure


def test_misconceptions_come_with_whose_they_are(call):
    result = call("find_misconceptions", text="adding fractions")
    assert data(result) == hornbook.find_misconceptions("adding fractions")
    assert "(model-written). Keep its attribution" in result.content[0].text
    assert "invalid_misconception_search" in failure(call("find_misconceptions", text="5.NF"))


def test_a_misconception_that_was_found_can_be_suggested_and_accepted(call):
    one = data(call("find_misconceptions", text="probability"))["data"][0]["misconceptions"][0]
    records = [{"user": user, "turns": [{"misconceptions": one["id"]}]} for user in "abc"]

    changed = call("suggest_changes", records=records, accept=f"misconception_heard:{one['id']}")

    [listed] = data(changed)["teaching"]["misconceptions"]
    assert listed["description"] == one["description"]


def test_public_goods_are_searched_and_filtered(call):
    asked = {"query": "essays", "kind": "dataset", "slot": "judge", "open": True, "connected": True}
    assert data(call("find_public_goods", **asked)) == hornbook.search_catalog(**asked)
    assert "arguments.kind" in failure(call("find_public_goods", kind="datasets"))
    assert "no word" in failure(call("find_public_goods", query="K 12"))


def test_the_whole_catalog_is_not_sent_twice(call):
    result = call("find_public_goods")
    brief = json.loads(result.content[0].text.split("\n\n", 1)[1])["entries"]

    assert result.structured_content == hornbook.search_catalog()
    assert len(brief) == len(result.structured_content["entries"])
    assert brief[0].keys() == {"id", "name", "kind", "summary"}
