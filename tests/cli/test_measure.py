import csv
import io
import json
import os
import sys
import tracemalloc

import pytest

from hornbook._api.measures import learner_rows
from hornbook._evidence import evidence_files


def record(user, *marks):
    data = [{"skill": "Area", "correct": mark} for mark in marks]
    return {"user": user, "events": [{"type": "questions.answer", "data": each} for each in data]}


def attempts_by_user(ended):
    return [(row["user"], row["metrics"]["attempts"]) for row in json.loads(ended.out)]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "class" / "week-2").mkdir(parents=True)
    return tmp_path / "class"


def test_one_record_prints_its_rows_as_lists(hornbook, save):
    ended = hornbook("measure", save("ada.json", record("ada", True)))
    measures = json.loads(ended.out)
    assert list(measures) == ["version", "metrics", "skills", "writing"]
    assert ([row["skill"] for row in measures["skills"]], measures["writing"]) == (["Area"], [])
    assert '\n    "accuracy": 1,\n' in ended.out


def test_a_folder_gives_a_row_for_each_learner_and_reads_each_file_once(hornbook, save, folder):
    save("class/week-2/ada.JSON", record("ada", True, True))
    save("class/b.json", [record("bo"), record(None, True), record(None)])
    save("class/a.json", record("ada", True))
    save("class/run.json", {"steps": []})
    ended = hornbook("measure", "class", folder / "a.json")
    assert attempts_by_user(ended) == [("ada", 3), ("bo", 0), (None, 1), (None, 0)]
    assert json.loads(ended.out)[0]["metrics"]["skills_mastered"] == 1
    assert ended.err == ""


@pytest.mark.parametrize("path", ["list.json", "class"])
def test_a_list_or_a_folder_of_one_is_still_a_list(hornbook, save, folder, path):
    save("list.json", [record("ada")])
    save("class/ada.json", record("ada"))
    assert attempts_by_user(hornbook("measure", path)) == [("ada", 0)]


@pytest.mark.parametrize("content", ['{"goal": "Add"}', '{"events": ', "[1]"])
def test_a_stray_file_is_skipped_in_a_folder_and_refused_by_name(hornbook, save, folder, content):
    save("class/ada.json", record("ada"))
    (folder / "stray.json").write_text(content)
    ended = hornbook("measure", "class")
    assert attempts_by_user(ended) == [("ada", 0)]
    assert ended.err.startswith("Skipped class/stray.json: ")
    ended = hornbook("measure", "class", "class/stray.json")
    assert (ended.status, ended.out) == (1, "")
    assert ended.err.startswith("class/stray.json: ")


def test_a_pipe_in_a_folder_is_not_waited_for(hornbook, save, folder):
    save("class/ada.json", record("ada"))
    os.mkfifo(folder / "pipe.json")
    assert hornbook("measure", "class").err == "Skipped class/pipe.json: Not a regular file.\n"


def test_a_malformed_record_is_named_and_the_old_table_is_kept(hornbook, save, folder):
    save("class/all.json", [record("ada"), {"turns": [{}, "hi"]}])
    (table := folder / "old.csv").write_text("old")
    ended = hornbook("measure", "class", "--csv", table)
    assert (ended.status, table.read_text()) == (1, "old")
    assert ended.err.startswith("class/all.json: In a learner's record, `[1].turns[1]` must be")


def test_times_that_cannot_be_read_are_one_warning(hornbook, save):
    ended = hornbook("measure", save("a.json", {"turns": [{"started_at": "2 March"}] * 3}))
    assert json.loads(ended.out)["metrics"]["days_active"] == 0
    assert ended.err.startswith("a.json: `turns[0].started_at` is not a time")
    assert ended.err.endswith("2 more.\n")


def test_numbers_and_marks_written_as_text_are_one_warning(hornbook, save):
    turn = {"signals": {"think_ms": "900"}, "assessment": [{"skill": "Area", "correct": "true"}]}
    ended = hornbook("measure", save("a.json", record("ada", "1") | {"turns": [turn]}))
    assert json.loads(ended.out)["metrics"]["attempts"] == 0
    assert ended.err.startswith("a.json: `events[0].data.correct` is text")
    assert ended.err.endswith("2 more.\n")


def test_no_record_at_all_is_said(hornbook, folder):
    ended = hornbook("measure", "class")
    assert (ended.status, ended.err) == (1, "There is no learner's record in class.\n")


def test_a_saved_table_is_the_printed_one_marked_as_utf8(hornbook, save, tmp_path):
    save("a.json", record('Zoë, "Z"', True, False))
    printed = hornbook("measure", "a.json", "--csv").out
    assert hornbook("measure", "--csv", "out.csv", "a.json").out == "Wrote out.csv.\n"
    assert (tmp_path / "out.csv").read_bytes() == b"\xef\xbb\xbf" + printed.encode()
    [row] = csv.DictReader(io.StringIO(printed))
    assert (row["user"], row["accuracy"], row["median_wait_s"]) == ('Zoë, "Z"', "0.5", "")


def test_a_record_after_the_flag_is_read_and_not_overwritten(hornbook, save):
    ended = hornbook("measure", "--csv", save("a.json", record("a")), save("b.json", record("b")))
    assert [row["user"] for row in csv.DictReader(io.StringIO(ended.out))] == ["a", "b"]


@pytest.mark.parametrize(
    ("user", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("\t=1", "\t'=1"),
        ("a;=1;", "a;'=1;"),
        ("mary-jo", "mary-jo"),
    ],
)
def test_a_formula_stays_text(hornbook, save, user, cell):
    save("a.json", record(user) | {"learner_group": user})
    [row] = csv.DictReader(io.StringIO(hornbook("measure", "a.json", "--csv").out))
    assert (row["user"], row["learner_group"]) == (cell, cell)


def test_progress_is_shown_at_a_terminal_apart_from_the_result(hornbook, save, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    ended = hornbook("measure", save("a.json", record("a")), save("b.json", record("b")))
    assert "2/2" in ended.err
    assert attempts_by_user(ended) == [("a", 0), ("b", 0)]


def test_a_component_takes_one_record(hornbook):
    ended = hornbook("measure", "a.json", "b.json", "--component", "m.json")
    assert (ended.status, ended.err) == (1, "--component takes one record, and no --csv.\n")


def test_a_class_is_never_in_memory_at_once(save, folder):
    size = 100_000
    for n in range(60):
        save(f"class/{n}.json", {"user": f"u{n % 30}", "turns": [{"reply": "x" * size}]})
    tracemalloc.start()
    try:
        held = [
            tracemalloc.get_traced_memory()[0]
            for _ in learner_rows(evidence_files([folder], pytest.fail))
        ]
    finally:
        tracemalloc.stop()
    assert len(held) == 30
    assert max(held) < 10 * size


def test_a_temporary_folder_that_cannot_be_used_is_said(hornbook, save, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    ended = hornbook("measure", save("a.json", record("a")), "--csv")
    assert (ended.status, ended.out) == (1, "")
    assert ended.err.startswith("Cannot use a temporary file: No such file")
