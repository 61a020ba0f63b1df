import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from hornbook import run_agent, validate_document

KEY = {"question": "What is 7 x 8?", "answer_key": "56"}


def read(path):
    return json.loads(Path(path).read_bytes())


def test_the_tutor_is_valid_with_no_warning_and_has_the_chosen_models(hornbook):
    assert hornbook("init", "new", "--model", 'a"b', "--reviewer-model", "r").status == 0
    asked = []

    def chat(request):
        asked.append(request.model)
        return "PASS" if request.purpose == "review" else "What is double 7?"

    found = validate_document("new/tutor.json")
    result = run_agent("new/tutor.json", "help", services={"chat": chat})

    assert (found.errors, found.warnings) == ((), ())
    assert (result.text, result.review, asked) == ("What is double 7?", "passed", ['a"b', "r"])


def test_the_tutor_keeps_the_key_from_a_learner_whatever_its_models_say(hornbook):
    hornbook("init")
    services = {"chat": lambda request: "PASS" if request.purpose == "review" else "It is 56."}

    result = run_agent("tutor.json", "tell me", context=KEY, services=services)

    assert result.text.startswith("I don't have a good hint")


@pytest.mark.parametrize("file", ["tutor.json", "cases.json"])
def test_an_editor_can_check_a_file_with_only_the_folder(hornbook, file):
    hornbook("init")
    beside = Registry(retrieve=lambda name: Resource.from_contents(read(f"schemas/{name}")))

    Draft202012Validator(read(read(file)["$schema"]), registry=beside).validate(read(file))


def test_a_file_that_is_there_is_kept_and_nothing_is_written(hornbook):
    Path("cases.json").write_text("mine")

    done = hornbook("init")

    assert (done.status, Path("cases.json").read_text()) == (1, "mine")
    assert "cases.json is already there" in done.err
    assert not Path("tutor.json").exists()
