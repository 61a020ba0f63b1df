import sys

import pytest

import hornbook
from tools import write_sample_class


@pytest.fixture
def tool(monkeypatch):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["write_sample_class", *map(str, arguments)])
        write_sample_class.main()

    return run


def test_the_class_in_examples_is_what_the_tool_writes(tool):
    tool("--check")


def test_check_fails_on_a_changed_file(tool, tmp_path):
    tool(tmp_path, "--size", 1)
    (tmp_path / "learner-1.json").write_text("{}")

    with pytest.raises(SystemExit, match="stale"):
        tool(tmp_path, "--size", 1, "--check")


def test_a_folder_with_other_json_in_it_is_left_alone(tool, tmp_path):
    (tmp_path / "mine.json").write_text("{}")

    with pytest.raises(SystemExit, match="no part of this class"):
        tool(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["mine.json"]


def test_a_class_of_any_size_has_valid_records_and_a_run_for_each_message():
    records, runs = write_sample_class.sample_class(35, seed=2)

    assert len({record["user"] for record in records}) == 35
    assert all(hornbook.validate_document(record).valid for record in records)
    replies = [turn["reply"] for record in records for turn in record["turns"]]
    assert replies == [run["output"]["text"] for run in runs]
