import json

import pytest

TRIES = [{"assessment": {"skill": "adding", "correct": False}}] * 10
STUCK = [{"user": user, "events": [], "turns": TRIES} for user in ("p1", "p2", "p3")]


def run(**fields):
    rounds = [{"verdict": "fail", "feedback": "FAILED: It gives the answer away."}]
    output = {"outcome": "unverified", "attempt_details": rounds}
    return {"steps": [{"nodeType": "vetting", "output": output}], **fields}


def package(*levels):
    activities = [{"teaching": level and {"help": level}} for level in levels]
    return {"format": "viable.course-package", "course": {"activities": activities}}


def test_each_suggestion_is_printed_with_its_evidence(hornbook, save, snapshot):
    runs = [save(f"run-{n}.json", run(teaching={"help": "hint"})) for n in range(5)]

    result = hornbook("suggest", *runs, save("records.json", STUCK))

    assert (result.status, result.err) == (0, "")
    assert result.out == snapshot


def test_viables_example_class_gets_its_suggestions(hornbook, shared):
    examples = shared / "upstream/examples"

    result = hornbook("suggest", examples / "class", examples / "fractions-practice.json", "--json")

    assert (result.status, result.err) == (0, "")
    assert [one["id"] for one in json.loads(result.out)] == [
        "misconception_heard:a8f41abf-895d-55fd-8138-d781d205c487",
        "stuck_on_a_skill:Add fractions with unlike denominators:sec_p2",
    ]


@pytest.mark.parametrize(
    ("arguments", "proposed"),
    [
        (["run.json"], "ask_first"),
        (["run.json", "package.json"], "step_up"),
        (["run.json", "package.json", "--teaching", "settings.json"], "explain"),
    ],
)
def test_settings_are_the_options_then_a_packages_then_a_runs(hornbook, save, arguments, proposed):
    save("run.json", run(teaching={"help": "check_only"}))
    save("package.json", package(None, "hint", "ask_first"))
    save("settings.json", {"help": "step_up"})

    result = hornbook("suggest", save("records.json", STUCK), *arguments, "--json")

    assert [one["patch"] for one in json.loads(result.out)] == [{"help": proposed}]


def test_a_stray_file_is_named_and_an_empty_class_has_no_suggestion(hornbook, save):
    save("stray.json", {"name": "settings"})

    result = hornbook("suggest", ".")

    assert (result.status, result.out) == (0, "No change to suggest from 0 runs and 0 records.\n")
    assert result.err.startswith("Skipped stray.json")
