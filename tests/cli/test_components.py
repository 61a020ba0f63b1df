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
