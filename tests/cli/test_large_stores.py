"""`view`, `suggest` and `records export` on a store that takes several batches to read."""

import json
import sys
from pathlib import Path

import pytest

from hornbook._store import scanning
from tools.bench_class import fill_store


@pytest.fixture
def store(hornbook, monkeypatch):
    monkeypatch.setattr("tools.bench_class._LEARNERS", 2)
    monkeypatch.setattr(scanning, "_BATCH", 3)
    fill_store(Path("store"), 20)
    return "store"


def test_an_export_holds_every_turn_in_order_and_gives_the_stores_suggestions(hornbook, store):
    exported = hornbook("records", "export", "--data-dir", store, "--out", "out")

    assert exported.out == f"{Path('out/fractions')}: 2 records, 20 runs\n"
    record = json.loads(Path("out/fractions/record-2.json").read_bytes())
    assert [turn["turn_index"] for turn in record["turns"]] == list(range(1, 20, 2))
    from_store, from_files = (hornbook("suggest", each, "--json").out for each in (store, "out"))
    assert [each["id"] for each in json.loads(from_store)] == ["answers_given_away"]
    assert json.loads(from_store)[0]["evidence"][0] == json.loads(from_files)[0]["evidence"][0]


@pytest.mark.parametrize(
    ("words", "label"),
    [
        (["view", "--out", "page.html"], "Reading"),
        (["suggest"], "Reading"),
        (["records", "export", "--out", "out", "--data-dir"], "Exporting"),
    ],
)
def test_a_terminal_sees_progress_through_the_rows(hornbook, store, monkeypatch, words, label):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")

    shown = hornbook(*words, store)

    assert shown.status == 0
    assert label in shown.err
    assert "40/40" in shown.err or "41/41" in shown.err
