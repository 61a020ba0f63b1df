import asyncio
import json
import subprocess
import sys

import pytest
from filelock import FileLock

from hornbook import HornbookError, run_agent
from hornbook.services import MemoryFiles, MemoryRequest
from tests.graphs import graph, step

SAVE_TEN_AT_ONCE = """
import asyncio, sys
from hornbook.services import MemoryFiles, MemoryRequest

async def main(folder, name):
    facts = [f"{name}{n}" for n in range(10)]
    requests = [MemoryRequest(action="save", learner="ada", facts=[fact]) for fact in facts]
    await asyncio.gather(*map(MemoryFiles(folder), requests))

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.fixture
def ask(tmp_path):
    def ask(action, learner="ada", **fields):
        request = MemoryRequest(action=action, learner=learner, **fields)
        return [fact["content"] for fact in asyncio.run(MemoryFiles(tmp_path)(request))]

    return ask


def failure(call, *arguments, **fields):
    with pytest.raises(HornbookError) as raised:
        call(*arguments, **fields)
    return raised.value


def test_a_fact_outlives_its_run_and_belongs_to_one_learner(tmp_path):
    agent = graph(
        step("known", "memory", "keep"),
        step("keep", "memory", "reply", mode="save", content="{{input}}"),
        step("reply", "output", text="[{{known.text}}]"),
    )
    services = {"memory": MemoryFiles(tmp_path / "new" / "folder")}
    texts = [run_agent(agent, "Chess", learner=who, services=services).text for who in "aab"]
    assert texts == ["[]", "[- Chess]", "[]"]


def test_saving_trims_cuts_and_drops_repeats(ask):
    assert ask("save", facts=[" Chess ", "", "chess", "x" * 1001]) == ["Chess", "x" * 1000]
    assert ask("save", facts=["CHESS", "棋 \ud800"]) == ["棋 \ud800"]
    assert ask("list", limit=1) == ["棋 \ud800"]


def test_the_newest_200_facts_are_kept(ask):
    ask("save", facts=[str(n) for n in range(200)])
    ask("save", facts=["200"])
    assert ask("list", limit=999) == [str(n) for n in range(200, 0, -1)]


def test_recall_gives_matches_and_then_the_newest(ask):
    ask("save", facts=["Has cats", "Plays chess", "Rides a bike", "Fears cats", "Bakes"])
    assert ask("recall", query="cat", limit=4) == [
        "Has cats",
        "Fears cats",
        "Bakes",
        "Rides a bike",
    ]


def test_a_bare_list_is_read_and_nothing_in_it_is_lost(ask, tmp_path):
    file = tmp_path / "School%3AAda.json"
    facts = [{"id": "1", "content": "Chess", "note": 1}, {"id": "2", "content": "Go"}]
    file.write_text(json.dumps(facts), encoding="utf-8-sig")
    assert ask("list", "School:Ada") == ["Go", "Chess"]
    ask("save", "School:Ada", facts=["go"])
    ask("remove", "School:Ada", ids=["3"])
    assert json.loads(file.read_bytes()) == facts
    ask("remove", "School:Ada", ids=["2"])
    stored = json.loads(file.read_bytes())
    assert stored == {"format": "hornbook.memory", "version": 1, "facts": facts[:1]}


@pytest.mark.parametrize(
    "content",
    [
        *("", "[{", "{}", "7", '["Chess"]'),
        '{"format": "hornbook.memory", "version": 1}',
        '{"format": "hornbook.memory", "version": 2, "facts": []}',
    ],
)
def test_a_damaged_file_is_left_alone_and_its_learner_is_not_named(ask, tmp_path, content):
    file = tmp_path / "pupil-17.json"
    file.write_text(content)
    error = failure(ask, "save", "pupil-17", facts=["Go"])
    assert (error.code, error.status) == ("memory_file_unreadable", 500)
    assert "pupil-17" not in str(error)
    assert file.read_text() == content


@pytest.mark.parametrize("learner", ["", "../ada", ".ada", "a/b", "ada\n", "zoë", "a" * 129])
def test_a_bad_learner_id_touches_nothing(ask, tmp_path, learner):
    assert failure(ask, "save", learner, facts=["Go"]).code == "invalid_learner"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("learner", ["a" + ":" * 127, "NUL"])
def test_an_id_that_cannot_name_a_file_still_has_memory(ask, learner):
    ask("save", learner, facts=["Go"])
    assert ask("list", learner) == ["Go"]


def test_ids_that_differ_in_case_stay_apart_where_file_names_do_not(ask, tmp_path, monkeypatch):
    ask("save", "Ada", facts=["Chess"])
    # As on such a file system, the other spelling opens the file and is not in the listing.
    if not (tmp_path / "ada.json").exists():
        (tmp_path / "ada.json").symlink_to("Ada.json")
        monkeypatch.setattr("os.listdir", lambda folder: ["Ada.json"])
    ask("save", "ada", facts=["Go"])
    assert (ask("list", "Ada"), ask("list", "ada")) == (["Chess"], ["Go"])


def test_processes_that_save_at_once_lose_nothing(ask, tmp_path):
    command = [sys.executable, "-c", SAVE_TEN_AT_ONCE, tmp_path]
    processes = [subprocess.Popen([*command, name]) for name in "ab"]
    assert [process.wait() for process in processes] == [0, 0]
    assert len(ask("list")) == 20


def test_a_lock_that_is_never_freed_is_a_timeout(ask, tmp_path):
    with FileLock(tmp_path / ".lock"):
        assert failure(ask, "save", facts=["Go"], timeout_ms=30).code == "provider_timeout"


def test_a_folder_that_is_a_file_is_named(tmp_path):
    (tmp_path / "taken").touch()
    saving = MemoryFiles(tmp_path / "taken")(MemoryRequest(action="save", learner="a", facts=["b"]))
    error = failure(asyncio.run, saving)
    assert error.code == "memory_failed"
    assert "taken" in error.message
