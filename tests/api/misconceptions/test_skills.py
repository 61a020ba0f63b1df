"""Fetching the Carnegie Skills Progressions, and choosing a skill."""

import json
from pathlib import Path

import pytest

import hornbook as api
from hornbook.resources import get_resource
from hornbook_kernel import call
from tests.api.misconceptions.sources import CARNEGIE, id_of, progressions, save_graph


@pytest.fixture
def fetched(tmp_path):
    download = save_graph(tmp_path / "download", progressions())
    return get_resource(CARNEGIE, from_path=download, accept_license=True)


def test_without_a_copy_the_command_that_fetches_it_is_named():
    with pytest.raises(api.HornbookError, match=f"resources get {CARNEGIE}") as raised:
        api.find_skills()
    assert raised.value.code == "resource_not_fetched"


def test_its_unclear_licence_must_be_accepted(hornbook, tmp_path):
    done = hornbook("resources", "get", CARNEGIE, "--from", save_graph(tmp_path, progressions()))
    assert (done.status, "--accept-license" in done.err) == (1, True)


def test_indicators_are_in_number_order_and_need_a_whole_item(fetched):
    assert [one["code"] for one in api.find_skills()["data"]] == ["TW.1.2", "TW.1.10"]
    assert [one["code"] for one in api.find_skills("team debat")["data"]] == ["TW.1.10"]


def test_levels_are_found_by_name_and_an_item_needs_all_four(fetched):
    skill = api.skill_at_level("tw.1.2", 3)
    assert (skill["uuid"], skill["description"]) == (id_of("TW.1.2"), "Teamwork: Take turns")
    own, prior = (
        [one["description"] for one in skill[k]] for k in ("learning_components", "prior")
    )
    assert own == ["Integrating in A", "Integrating in B"]
    assert prior == ["Analyzing in A", "Analyzing in B"]
    assert (skill["source"]["attribution"], skill["source"]["modified"]) == (
        ["Their credit."],
        "2026-07-07",
    )
    assert api.skill_at_level("TW.1.3") is None


def test_the_command_finds_a_skill_and_sets_it_for_the_tutor(hornbook, save, fetched):
    assert hornbook("resources", "use", CARNEGIE, "turns").out.startswith("TW.1.2 (Durable Skills)")

    file = save("t.json", {"help": "hint"})
    hornbook("resources", "use", CARNEGIE, "--code", "TW.1.2", "--level", 4, "--out", file)
    settings = json.loads(Path(file).read_bytes())
    assert api.validate_document(settings, "teaching").errors == ()
    assert settings["help"] == "hint"
    assert "Extending in B" in api.teaching_context(settings).text


@pytest.mark.parametrize(
    ("flags", "cause"), [(["--code", "TW"], "--code"), (["--level", 5], "4 (Extending)")]
)
def test_an_unknown_code_or_level_is_refused(hornbook, fetched, flags, cause):
    done = hornbook("resources", "use", CARNEGIE, *flags)
    assert (done.status, cause in done.err) == (1, True)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (progressions()[:-1], "no framework named"),
        ([line for line in progressions() if line["type"] == "node"], "no indicator"),
    ],
)
def test_a_graph_without_them_is_refused_and_the_earlier_copy_stays(
    tmp_path, fetched, lines, cause
):
    with pytest.raises(api.HornbookError, match=cause):
        get_resource(CARNEGIE, from_path=save_graph(tmp_path / "other", lines))
    assert len(api.find_skills()["data"]) == 2


def test_a_skill_is_exactly_the_standard_in_viables_example(shared):
    package = json.loads((shared / "upstream/examples/seminar-discussion.json").read_bytes())
    real = package["course"]["activities"][0]["teaching"]["standard"]
    name, description = real["description"].split(": ")
    items = [
        {
            "code": below["code"].removesuffix(".2"),
            "levels": [
                ["1", "Lowest"],
                [below["uuid"], below["description"]],
                [own["id"], own["description"]],
                ["4", "Highest"],
            ],
        }
        for own, below in zip(real["learning_components"], real["prior"], strict=True)
    ]
    one = {"id": real["uuid"], "code": "CT.2.2", "description": description, "items": items}
    credit = real["source"] | {"author": "Them", "attribution": real["source"]["attribution"][0]}
    skills = [{"name": name, "subskills": [{"description": "", "indicators": [one]}]}]
    given = {"progressions": {"framework": credit, "skills": skills}, "code": "CT.2.2", "level": 3}

    answer = json.loads(call(json.dumps({"op": "misconceptions", "input": given})))
    assert answer["result"]["standard"] == real
