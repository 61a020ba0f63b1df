"""The starter set, and the command before any download."""

import json
from importlib.resources import files
from pathlib import Path

import pytest

import hornbook as api
from hornbook_kernel import call

STARTER = json.loads((files("hornbook._api.misconceptions") / "starter.json").read_bytes())
ALL = [one for construct in STARTER["constructs"] for one in construct["misconceptions"]]


def test_an_id_has_one_description_and_a_description_one_id():
    pairs = {(one["id"], one["description"]) for one in ALL + STARTER["constructs"]}
    assert len(pairs) == len(dict(pairs)) == len({text for _, text in pairs}) == 65 + 33


def test_each_one_is_kept_whole_by_teaching_settings_and_is_never_eedis():
    listed = api.known_misconceptions([{"turns": [{"misconceptions": ALL}]}])
    assert len(listed) == 65
    for known in listed:
        settings = {"misconceptions": [known]}
        assert api.validate_document(settings, "teaching").errors == ()
        assert api.teaching_context(settings).context["misconceptions"] == [known]
        assert "model-written" in known["source"]["name"]
        assert "eedi" not in json.dumps(known).lower()


def test_a_searchs_source_pasted_into_settings_is_not_credited_to_eedi():
    found = api.find_misconceptions("adding fractions")
    [construct] = found["data"]
    pasted = construct["misconceptions"][0] | {"construct": construct, "source": found["source"]}
    page = api.teacher_view(teaching={"misconceptions": [pasted]})
    assert ("model-written" in page, "Eedi" in page) == (True, False)


def test_every_construct_is_found_first_by_its_own_words():
    for construct in STARTER["constructs"]:
        assert api.find_misconceptions(construct["description"])["data"][0]["id"] == construct["id"]


@pytest.mark.parametrize(
    ("goal", "start"),
    [
        ("adding fractions", "Add and subtract fractions"),
        ("fraction multiplication", "Multiply fractions"),
        ("Learners will compare two decimals to hundredths", "Compare and order decimals"),
        ("percent increase", "Calculate a percentage"),
        ("solving equations", "Understand the equals sign"),
        ("solve an inequality", "Solve a linear inequality"),
        ("integer subtraction", "Add and subtract negative numbers"),
        ("probabilities", "Find the probability"),
        ("gradient", "Plot coordinates"),
    ],
)
def test_a_teachers_words_find_their_construct(goal, start):
    assert api.find_misconceptions(goal)["data"][0]["description"].startswith(start)


def test_the_command_says_whose_set_it_searched(hornbook):
    done = hornbook("misconceptions", "adding", "fractions")
    assert done.status == 0
    assert "(matched: add, fraction)\n  1. Adds or subtracts the numerators" in done.out
    assert done.out.endswith(f"\n\n{STARTER['source']['attribution']}\n")
    assert "resources get eedi-misconceptions-graph" in done.err


def test_json_is_what_the_kernels_door_gives(hornbook):
    asked = {"op": "misconceptions", "input": {"graph": STARTER, "text": "decimals"}}
    printed = json.loads(hornbook("misconceptions", "decimals", "--json").out)
    assert printed == json.loads(call(json.dumps(asked)))["result"]


def test_no_hit_is_a_hint_and_no_word_is_an_error(hornbook):
    nothing, refused = hornbook("misconceptions", "volcanoes"), hornbook("misconceptions", "5.NF")
    assert (nothing.status, "Try other words" in nothing.out) == (0, True)
    assert (refused.status, refused.out, "no word to search for" in refused.err) == (1, "", True)


def test_picking_adds_once_and_keeps_the_rest_of_the_file(hornbook):
    Path("t.json").write_text('{"help": "hints", "mine": "é"}', encoding="utf-16")
    for picks in (["--pick", 2], ["--pick", 1, "--pick", 2]):
        assert hornbook("misconceptions", "adding fractions", *picks, "--out", "t.json").status == 0

    saved = json.loads(Path("t.json").read_bytes())
    listed = api.find_misconceptions("adding fractions")["data"][0]["misconceptions"]
    assert [one["id"] for one in saved.pop("misconceptions")] == [listed[1]["id"], listed[0]["id"]]
    assert saved == {"help": "hints", "mine": "é"}


def test_picking_into_a_file_with_json_prints_json(hornbook):
    done = hornbook("misconceptions", "decimals", "--pick", 1, "--out", "t.json", "--json")
    assert json.loads(done.out) == json.loads(Path("t.json").read_bytes())


def test_picking_with_no_file_prints_valid_settings(hornbook):
    settings = json.loads(hornbook("misconceptions", "decimals", "--pick", 3).out)
    assert api.validate_document(settings, "teaching").valid
    assert settings["misconceptions"][0]["description"] in api.teaching_context(settings).text


@pytest.mark.parametrize(
    ("content", "picks", "cause"),
    [
        ({}, [], "--out needs --pick"),
        ({}, [0], "no number 0"),
        ({}, [3], "this search finds 2"),
        ({"misconceptions": ALL[:7]}, [1, 2], "8 at most"),
        ({"misconceptions": "none"}, [1], "must be a list"),
        ({"format": "viable.course-package"}, [1], "file of teaching settings"),
        ({"title": "An activity", "teaching": {}}, [1], "file of teaching settings"),
    ],
)
def test_a_pick_that_cannot_be_made_changes_nothing(hornbook, save, content, picks, cause):
    flags = [word for pick in picks for word in ("--pick", pick)]
    done = hornbook("misconceptions", "adding fractions", *flags, "--out", save("t.json", content))
    assert (done.status, cause in done.err) == (1, True)
    assert json.loads(Path("t.json").read_bytes()) == content


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"graph": {"source": STARTER["source"] | {"attribution": " "}}}, "attribution"),
        ({"graph": {"source": STARTER["source"], "constructs": [{"id": "c"}]}}, "description"),
        ({"graph": STARTER, "text": 1}, "text"),
        ({"progressions": []}, "progressions"),
    ],
)
def test_data_of_another_shape_is_a_bad_request_that_names_the_field(given, cause):
    error = json.loads(call(json.dumps({"op": "misconceptions", "input": given})))["error"]
    assert (error["code"], f".{cause}`" in error["message"]) == ("bad_request", True)
