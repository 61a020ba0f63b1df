import json
import sys

import pytest

from tools import write_steps_json

FACTS = (
    "widget",
    "level",
    "refs",
    "when",
    "default",
    "defaults",
    "options",
    "min",
    "max",
    "integer",
)


def by_type(text):
    return {step["type"]: step for step in json.loads(text)["steps"]}


def facts(step):
    return {
        "kind": [step.get(key) for key in ("version", "category", "calls_model", "parts")],
        "runs alone": "cannot_run_alone" not in step,
        "flow": (step["flow"]["kind"], step["flow"].get("keys")),
        "settings": {one["key"]: [one.get(key) for key in FACTS] for one in step["settings"]},
        "outputs": [(one["path"], one["type"], one.get("when")) for one in step["outputs"]],
        "new step": sorted(step["defaults"]),
    }


def sentences(value):
    if isinstance(value, str):
        return {value} if len(value.split()) > 4 else set()
    members = value.values() if isinstance(value, dict) else value
    return set().union(*map(sentences, members)) if isinstance(value, dict | list) else set()


@pytest.fixture
def ours():
    return by_type(write_steps_json.steps_json())


@pytest.fixture
def theirs(shared):
    return by_type((shared / "upstream/schemas/steps.json").read_text(encoding="utf-8"))


def test_the_committed_file_is_current():
    assert write_steps_json.TARGET.read_text(encoding="utf-8") == write_steps_json.steps_json()


def test_check_fails_until_a_stale_file_is_written_again(tmp_path, monkeypatch):
    def run(*flags):
        monkeypatch.setattr(sys, "argv", ["write_steps_json.py", *flags])
        write_steps_json.main()

    monkeypatch.setattr(write_steps_json, "TARGET", tmp_path / "steps.json")
    write_steps_json.TARGET.write_text("{}")
    with pytest.raises(SystemExit, match="stale"):
        run("--check")
    run()
    run("--check")


def test_settings_defaults_bounds_and_outputs_are_viables(ours, theirs):
    assert list(ours) == list(theirs)
    expected = {name: facts(step) for name, step in theirs.items()}
    # Their file is older than drawn tools and the ladder, which VIABLE has since gained.
    expected["agent"]["flow"] = ("tools", None)
    expected["agent"]["settings"]["tools.steps"] = ["json", "option", *[None] * (len(FACTS) - 2)]
    ladder = [
        ("act", "string", None),
        ("code_checks", "list", None),
        ("stepped_down", "string", None),
    ]
    expected["vetting"]["outputs"] += ladder
    for name, step in ours.items():
        assert facts(step) == expected[name], name


def test_every_key_that_a_reader_of_viables_file_can_count_on_is_there(ours, theirs):
    def always_there(entries):
        return set.intersection(*map(set, entries))

    assert always_there(theirs.values()) <= always_there(ours.values())
    for key in ("settings", "outputs", "sentence"):
        expected, found = (
            always_there([entry for step in steps.values() for entry in step[key]])
            for steps in (theirs, ours)
        )
        assert expected <= found, key


def test_the_wording_is_our_own(ours, theirs):
    assert sentences(ours)
    assert not sentences(ours) & sentences(theirs)
