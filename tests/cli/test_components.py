import json
import shutil

import pytest

from hornbook import list_components
from tests.services.components.manifests import BASE, ID, TEMPLATE


@pytest.fixture(autouse=True)
def template(tmp_path, monkeypatch):
    monkeypatch.delenv("VIABLE_ENGINE_ALLOW_COMPONENTS", raising=False)
    shutil.copytree(TEMPLATE, tmp_path / "mine")


def test_components_lists_what_is_built_in(hornbook):
    assert "viable/vetting@1.0.0 (step, medium risk)" in hornbook("components").out
    assert json.loads(hornbook("components", "--json").out) == list_components()


def test_component_prints_the_answer_and_names_what_was_not_sent(hornbook):
    done = hornbook("component", "mine/mcp.json", "--input", "mine/payload.json")

    assert (done.status, json.loads(done.out)["output"]) == (0, {"longest_sentence": 23})
    assert "answer_key" in done.err


def test_component_gives_the_whole_result_as_json(hornbook):
    done = hornbook("component", "mine/mcp.json", "--input", "mine/payload.json", "--json")

    result = json.loads(done.out)
    assert (result["component"], result["left_out"]) == (f"{ID}@1.0.0", ["answer_key"])


def test_component_says_what_is_wrong_with_a_manifest(hornbook, save):
    done = hornbook("component", save("m.json", BASE | {"risk": "none"}), "-i", "mine/payload.json")

    assert (done.status, done.out) == (1, "")
    assert "$.risk" in done.err


def test_run_starts_a_program_only_once_it_is_allowed(hornbook, monkeypatch):
    run = ("run", "mine/agent.json", "--input", "Is this short?")

    refused = hornbook(*run)
    pin = refused.err.partition("--allow-component ")[2].split()[0]
    by_flag = hornbook(*run, "--allow-component", pin)
    monkeypatch.setenv("VIABLE_ENGINE_ALLOW_COMPONENTS", f"other/one, {ID}")
    by_variable = hornbook(*run)

    assert refused.status == 1
    assert "python3 mcp_server.py" in refused.err
    assert "has 3 words" in by_flag.out
    assert "has 3 words" in by_variable.out


def test_a_data_component_is_tried_on_its_cases(hornbook, save):
    assert hornbook("component", "mine/guidance.json", "--try").status == 0

    save("mine/guidance-cases.json", {"cases": [{"message": "im stuck", "chooses": [3]}]})
    done = hornbook("component", "mine/guidance.json", "--try")

    assert done.status == 1
    assert "FAIL  im stuck: [2], and the case wants [3]" in done.out


def test_viables_template_chooses_what_its_cases_say(hornbook, shared):
    manifest = shared / "upstream/next/integrations/_template-context/manifest.json"

    done = hornbook("component", str(manifest), "--try", "--json")

    assert [case["passed"] for case in json.loads(done.out)["cases"]] == [True] * 3


def test_pieces_are_added_to_settings_once_and_with_their_credit(hornbook, save, tmp_path):
    save("teaching.json", {"help": "hint", "guidance": [{"text": "Be brief."}]})

    for _ in range(2):
        hornbook("component", "mine/guidance.json", "--pick", "2", "--out", "teaching.json")

    settings = json.loads((tmp_path / "teaching.json").read_text())
    own, added = settings["guidance"]
    assert (settings["help"], own) == ("hint", {"text": "Be brief."})
    assert added["when"] == ["stuck", "repeated"]
    assert added["component"] == "example/number-line-moves@1.0.0"


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (("mine/guidance.json", "--pick", "5"), "it has 4 pieces"),
        (("mine/mcp.json", "--try"), "only with a data component"),
        (("mine/mcp.json",), "--input"),
    ],
)
def test_flags_that_do_not_fit_the_component_are_refused(hornbook, arguments, why):
    done = hornbook("component", *arguments)

    assert done.status == 1
    assert why in done.err
