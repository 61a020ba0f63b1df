"""Misconceptions that records name by id are described, credited and can be added."""

import json

import pytest

import hornbook as api
from tests.api.misconceptions.sources import get_eedi
from tests.html_pages import assert_inert, parse, texts


def first_of(words, **options):
    return api.find_misconceptions(words, **options)["data"][0]["misconceptions"][0]


def naming(*named):
    return [{"user": user, "turns": [{"misconceptions": list(named)}]} for user in "abc"]


def test_suggest_can_add_one_of_either_graph_with_its_own_credit(hornbook, save, tmp_path):
    starter = first_of("adding fractions")
    get_eedi(tmp_path, folder="mine")
    eedi = first_of("draw kites", folder="mine")
    records = save("class.json", naming(eedi["id"].upper(), starter["id"], "unknown"))

    *known, unknown = json.loads(hornbook("suggest", records, "--dir", "mine", "--json").out)

    added = [suggestion["patch"]["misconceptions"][0] for suggestion in known]
    assert [one["description"] for one in added] == [eedi["description"], starter["description"]]
    assert [one["source"]["name"].split()[0] for one in added] == ["Eedi", "Hornbook"]
    assert unknown["patch"] is None


def test_the_teachers_page_describes_a_bare_id_and_prefers_the_records_words(hornbook, save):
    bare, own = first_of("adding fractions"), first_of("probability")
    records = naming(bare["id"], own | {"description": "<b>Due</b> a tail"})

    page = parse(hornbook("view", save("class.json", records)).out)

    assert_inert(page)
    assert texts(page, "#misconceptions h3") == [bare["description"], "<b>Due</b> a tail"]
    assert "Hornbook starter set (model-written)" in texts(page, "#misconceptions details p")
    assert bare["description"] in page.select_one("#suggestions").get_text()


def test_an_event_names_one_as_a_turn_does():
    one = first_of("probability")
    records = [{"events": [{"type": "app.event", "data": {"misconception": f" {one['id']}"}}]}] * 2
    assert [known["id"] for known in api.known_misconceptions(records)] == [one["id"]]


@pytest.mark.parametrize("record", [None, {"turns": 1}, {"turns": [1], "events": [{"data": []}]}])
def test_a_malformed_record_names_nothing(record):
    assert api.known_misconceptions([record]) == []


def test_records_that_name_none_do_not_need_a_sound_copy(tmp_path):
    (get_eedi(tmp_path).folder / "graph.json").unlink()
    assert api.known_misconceptions(naming()) == []
