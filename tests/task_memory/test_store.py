"""What is on the disk: its form, its safety, and files that other tools or accidents left."""

import errno
import json
import os
import resource
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hornbook import HornbookError
from hornbook._task_memory import writing
from hornbook._task_memory.store import Store
from tests.task_memory.samples import (
    DATA,
    QUERY,
    REQUEST,
    artifact,
    end_event,
    memory,
    stored,
    summary,
)


def put(name, content):
    (DATA / name).parent.mkdir(parents=True, exist_ok=True)
    (DATA / name).write_bytes(content if type(content) is bytes else json.dumps(content).encode())


def found(ask, kind, **query):
    return [e["record"] for e in ask("query-history", QUERY | {"limit": 99} | query)[kind]]


def test_a_record_is_written_as_javascript_writes_it(ask):
    ask("log-artifact", artifact(" a1", tags=["é", "\ud83d"], cost=1e-7, latencyMs=12.0, x=None))
    assert stored()["artifacts/algebra/a1.json"].decode() == (
        '{\n  "id": "a1",\n  "taskType": "fix",\n  "repoId": "algebra",\n'
        '  "promptSummary": "Mend the timer",\n  "filesInspected": [],\n  "filesChanged": [],\n'
        '  "commands": [],\n  "diagnostics": [],\n  "verification": [],\n  "outcome": "success",\n'
        '  "cost": 1e-7,\n  "latencyMs": 12,\n  "tags": [\n    "é",\n    "\\ud83d"\n  ],\n'
        '  "createdAt": "2026-03-10T09:00:00Z"\n}\n'
    )
    assert found(ask, "artifacts")[0]["tags"] == ["é", "\ud83d"]


def test_the_version_lies_outside_the_folders_of_records(ask):
    ask("log-artifact", artifact())
    assert [path.name for path in (DATA / "artifacts").rglob("*")] == ["algebra", "a1.json"]
    version = {"format": "hornbook.loop-store", "version": 1}
    assert json.loads((DATA / "FORMAT").read_bytes()) == version


@pytest.mark.parametrize("command", ["log-artifact", "query-history"])
def test_a_store_of_a_later_version_is_refused(loop, command):
    put("FORMAT", {"format": "hornbook.loop-store", "version": 2})
    assert "reads up to 1" in loop(command, artifact()).err
    assert stored() == {}


def test_reading_makes_nothing(ask):
    assert ask("prepare-session", REQUEST)["warnings"] == []
    assert not Path("store").exists()


def test_a_data_root_that_is_a_file_is_named(loop):
    Path("store").touch()
    assert loop("query-history", QUERY).err == "error: query-history failed: store: Not a folder.\n"


def test_another_tools_store_is_read_by_content_in_the_order_of_its_bytes(ask):
    names = [".h", "B", "a/deep/x", "a-b/x", "k-1", "k", "k10", "k2", "é"]
    for name in reversed(names):
        put(f"artifacts/{name}.json", artifact(name, extra={"a": None}))
    put("artifacts/upper.JSON", artifact())
    put("runtime/adapter-events/x.json", artifact())
    (DATA / "artifacts/linked").symlink_to("a")
    assert found(ask, "artifacts") == [artifact(name) for name in names]


def test_a_record_is_read_whatever_its_size_or_encoding(ask):
    put("memory/a.json", memory("a", value="chalk " * 20_000 + "end"))
    put("memory/b.json", json.dumps(memory("b")).encode("utf-8-sig"))
    put("memory/c.json", json.dumps(memory("c")).encode("utf-16"))
    assert [record["id"] for record in found(ask, "memories")] == ["a", "b", "c"]


def test_a_damaged_file_is_skipped_with_its_path_and_the_cause(ask, loop):
    put("artifacts/good.json", artifact())
    put("artifacts/r/deep.json", b"[" * 100_000)
    put("artifacts/r/empty.json", b"")
    put("artifacts/r/invalid.json", artifact(outcome="fine"))
    (DATA / "artifacts/r/link.json").symlink_to("nowhere")
    os.mkfifo(DATA / "artifacts/r/pipe.json")
    put("memory/list.json", [])
    with (DATA / "memory/vast.json").open("wb") as vast:
        vast.truncate(65 * 2**20)

    result = ask("query-history", QUERY)

    skipped, odd = "warning: skipped artifact store/data/artifacts/r", "A link that leads nowhere"
    openings = [
        "warning: skipped memory store/data/memory/list.json: The JSON must be an object",
        "warning: skipped memory store/data/memory/vast.json: Larger than the limit of 64 MiB.",
        f"{skipped}/deep.json: Its JSON is nested too deeply.",
        f"{skipped}/empty.json: This is not JSON",
        f"{skipped}/invalid.json: `outcome` must be one of success, failure, partial.",
        f"{skipped}/link.json: {odd}",
        f"{skipped}/pipe.json: {odd}",
    ]
    assert [w[: len(o)] for w, o in zip(result["warnings"], openings, strict=True)] == openings
    lines = loop("query-history", QUERY).out.splitlines()
    assert lines == [*result["warnings"], "Top memories: none", "Top artifacts: a1"]


@pytest.mark.parametrize("command", ["query-history", "prepare-session"])
def test_damage_is_reported_even_when_no_record_is_asked_for(ask, command):
    put("memory/m.json", b"")
    (DATA / "artifacts").symlink_to("a-disk-that-is-away")
    warnings = ask(command, QUERY | REQUEST | {"limit": 0, "maxMemories": 0})["warnings"]
    assert [warning.split(": ")[1] for warning in warnings] == [
        "skipped memory store/data/memory/m.json",
        "skipped artifact store/data/artifacts",
    ]


def test_more_records_than_open_files_are_read(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number in range(100):
        put(f"artifacts/r{number}/a.json", artifact())
    query = json.dumps(QUERY | {"limit": 100})
    printed = subprocess.check_output(
        [*program, "loop", "query-history", "--data-root", "store", "--input", query],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)),
    )
    assert printed.count(b"a1") == 100


@pytest.mark.parametrize(
    ("command", "record"),
    [("log-artifact", artifact), ("promote-memory", memory), ("task-end", end_event)],
)
def test_a_record_is_replaced_only_on_request(loop, command, record):
    assert loop(command, record()) == loop(command, record())
    before, changed = stored(), record(promptSummary="Anew", value="Anew")
    refused = loop(command, changed)
    assert (refused.status, stored()) == (1, before)
    assert "--replace" in refused.err
    assert loop(command, changed, "--replace").status == 0
    assert [b"Anew" in content for content in stored().values()] == [True] * len(before)


def test_a_tasks_newer_summary_replaces_the_older_with_a_warning(loop):
    assert loop("compact-session", summary()).err == ""
    again = loop("compact-session", summary(taskText="Anew"))
    assert again.err == "warning: replaced store/data/runtime/compaction/algebra/job.json\n"
    assert b"Anew" in stored()["runtime/compaction/algebra/job.json"]


def test_two_repos_keep_their_own_memory_of_one_task_and_id(ask):
    ours, theirs = (memory(scope="task-local", taskId="job", repoId=r) for r in ("algebra", "art"))
    for record in (ours, theirs, theirs | {"value": "Anew"}):
        ask("promote-memory", record, "--replace")
    assert found(ask, "memories", taskId="job") == [ours]
    assert found(ask, "memories", taskId="job", repoId="art") == [theirs | {"value": "Anew"}]


def test_a_memory_that_lies_a_folder_down_stays_there(ask):
    ours, theirs = (memory(scope="task-local", taskId="job", repoId=r) for r in ("algebra", "art"))
    usual, spare = (ask("promote-memory", record)["filePath"] for record in (theirs, ours))
    Path(usual).unlink()
    assert ask("promote-memory", ours)["filePath"] == spare


def test_a_tasks_memory_may_name_a_repo_that_no_folder_could(ask):
    filed = ask("promote-memory", memory(scope="task-local", taskId="job", repoId="org/site"))
    assert filed["filePath"] == "store/data/memory/task-local/job/m1.json"


def test_a_tasks_memory_that_gains_a_repo_is_replaced_and_not_doubled(ask):
    record = memory(scope="task-local", taskId="job")
    ask("promote-memory", {key: record[key] for key in record if key != "repoId"})
    ask("promote-memory", record, "--replace")
    assert found(ask, "memories", taskId="job") == [record]


@pytest.mark.parametrize("alike", [{"id": "A1"}, {"repoId": "Algebra"}])
def test_names_that_differ_only_in_case_are_refused(loop, alike):
    loop("log-artifact", artifact())
    assert "only in letter case" in loop("log-artifact", artifact() | alike, "--replace").err
    assert list(stored()) == ["artifacts/algebra/a1.json"]


def test_the_longest_id_can_be_written(ask):
    assert Path(ask("log-artifact", artifact("x" * 250))["filePath"]).is_file()


@pytest.mark.parametrize("name", ["e1", "e2"], ids=["replacing", "new"])
def test_a_task_end_whose_second_write_fails_changes_nothing(loop, monkeypatch, name):
    loop("task-end", end_event())
    before, outcomes = stored(), iter([None, OSError(errno.ENOSPC, "No space left"), None])

    def sync(descriptor):
        if failure := next(outcomes):
            raise failure

    monkeypatch.setattr("os.fsync", sync)
    assert "No space left" in loop("task-end", end_event(name, tags=["x"]), "--replace").err
    assert stored() == before


def test_of_writers_racing_for_one_id_exactly_one_wins(tmp_path):
    def write(number):
        filing = writing.RecordWrite(
            ("artifacts", "r", "a.json"), {"by": number}, may_replace=False
        )
        try:
            writing.file_records(Store(str(tmp_path)), filing)
        except HornbookError as error:
            return error.code
        return "won"

    with ThreadPoolExecutor(8) as pool:
        outcomes = list(pool.map(write, range(8)))
    assert sorted(outcomes) == ["record_exists"] * 7 + ["won"]
    kept = json.loads((tmp_path / "data/artifacts/r/a.json").read_bytes())
    assert kept == {"by": outcomes.index("won")}


def test_a_store_that_stays_locked_is_named(loop, monkeypatch):
    monkeypatch.setattr(writing, "_LOCK_SECONDS", 0)
    with writing.lock_store(Store("store")):
        assert "Another command" in loop("log-artifact", artifact()).err
