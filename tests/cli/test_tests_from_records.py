import json

import pytest

from hornbook_kernel.agent_tests.cases import read_cases

RECORD = {"user": "p1", "turns": [{"message": "is it 2/5", "turn_index": 1}] * 3}


def test_the_saved_file_is_one_that_can_be_run(hornbook, save, tmp_path):
    settings = save("settings.json", {"goal": "Add fractions."})
    records = save("records.json", [RECORD])

    result = hornbook(
        "tests-from-records", records, "--teaching", settings, "--count", 2, "--out", "cases.json"
    )

    cases = read_cases(json.loads((tmp_path / "cases.json").read_bytes()))
    assert (result.status, result.out) == (0, "")
    assert ["Add fractions." in case.rubric for case in cases] == [True, True]
    assert "3 first_turn" in result.err
    assert "consent" in result.err


def test_with_no_case_nothing_is_written(hornbook, save, tmp_path):
    result = hornbook("tests-from-records", save("r.json", {"events": []}), "--out", "cases.json")

    assert result.status == 1
    assert "No case could be made" in result.err
    assert not (tmp_path / "cases.json").exists()


def test_an_email_address_is_refused_without_being_repeated(hornbook, save):
    result = hornbook("tests-from-records", save("r.json", RECORD | {"user": "ana@school.example"}))

    assert (result.status, result.out) == (1, "")
    assert "record 1 looks like an email address" in result.err
    assert "ana@" not in result.err


@pytest.mark.parametrize("command", ["tests-from-records", "view"])
def test_out_never_replaces_a_record(hornbook, save, tmp_path, command):
    file = save("a.json", RECORD)

    result = hornbook(command, ".", "--out", file)

    assert (result.status, "would replace this record" in result.err) == (1, True)
    assert json.loads((tmp_path / file).read_bytes()) == RECORD
