"""The loop's commands as scripts see them: lines, keys, prefixes and exit codes."""

import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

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


def test_each_sample_of_the_seed_document_gives_its_output_shape(hornbook, shared):
    text = (shared / "seeds/loop.txt").read_text("utf-8")
    _, *parts = re.split(r"^([a-z-]+)\n\nPurpose:", text, flags=re.M)
    assert len(parts) == 2 * 7
    for command, section in zip(parts[::2], parts[1::2], strict=True):
        sample = re.search(r"^\{\n.*?^\}", section, re.M | re.S)
        flags = ["--data-root", "./tmp/store"] if "--data-root" in section else []
        ran = hornbook("loop", command, *flags, *(["--input", sample[0]] if sample else []))
        assert (ran.status, ran.err) == (0, "")
        shape = re.search(r"Rough output shape:\n\n(.*?)\n\n", section, re.S)[1]
        for line in shape.replace("./tmp", "tmp").splitlines():
            # Figures, the winner and the fixtures' names are our own.
            free = r"<fixture-id>|\.\.\.|(?<= )baseline|(?<=[ :])[\d.]+(?=[ ,)]|$)"
            pattern = ".+".join(map(re.escape, re.split(free, line)))
            assert re.search(f"^{pattern}$", ran.out, re.M), (command, line)


@pytest.mark.parametrize(
    ("command", "given", "keys"),
    [
        ("log-artifact", artifact(), "recordId filePath record"),
        ("promote-memory", memory(), "memoryId filePath memory"),
        ("query-history", QUERY, "query memories artifacts warnings"),
        ("inspect-retrieval", QUERY, "query inspection warnings"),
        ("prepare-session", REQUEST, "packet warnings"),
        ("task-start", REQUEST | {"taskId": "job"}, "filePath taskStart context warnings"),
        ("task-end", end_event(), "eventFilePath artifactFilePath event record"),
        ("compact-session", summary(), "filePath summary"),
        ("evaluate-packet", {}, "evaluation warnings"),
        ("run-candidate-search", {"runId": "r"}, "search heldOut warnings paths"),
    ],
)
def test_json_is_one_line_with_these_keys(ask, command, given, keys):
    result = ask(command, given)
    assert list(result) == keys.split()
    assert all(Path(result[key]).is_file() for key in result if key.endswith("Path"))


def test_the_lines_for_people(loop):
    loop("promote-memory", memory())
    said = [
        loop("query-history", QUERY),
        loop("inspect-retrieval", QUERY | {"tags": ["chalk"]}),
        loop("task-start", REQUEST | {"taskId": "job"}),
        loop("compact-session", summary()),
        loop("task-end", end_event()),
    ]
    assert "".join(ran.out for ran in said).splitlines() == [
        "Top memories: m1",
        "Top artifacts: none",
        "Selected memories:",
        "- m1 (memory, score 13): repo-match, tag-overlap",
        "Selected artifacts: none",
        "Started task job with packet pk (fix/explore)",
        "Selected 1 memories and 0 artifacts",
        "Compacted task job (implement)",
        "Kept 1 memories and 0 artifacts",
        "Recorded task end e1 as artifact e1 (success)",
    ]


@pytest.mark.parametrize(
    ("command", "given", "named"),
    [
        ("log-artifact", artifact(tags=["a", " "]), "`tags[1]` must not be blank"),
        ("log-artifact", artifact(outcome="failure"), "`failureReason` is required"),
        ("log-artifact", artifact("../a"), "`id` names a file, so it must not hold /"),
        ("log-artifact", artifact(cost=10**400), "`cost` must be a number, 0 or more"),
        ("promote-memory", memory(scope="user-global"), "`repoId` must be left out"),
        ("promote-memory", memory(expiresAt="2026-02-30T09:00Z"), "`expiresAt` must be on a day"),
        ("query-history", QUERY | {"limit": 1.5}, "`limit` must be a whole number"),
        ("prepare-session", {"packetId": "p", "repoId": "r"}, "`prompt` is required"),
        ("task-start", REQUEST, "`taskId` is required"),
        ("task-end", end_event("a\0"), "`id` names a file, so it must not hold U+0000"),
        ("compact-session", summary(verificationState={}), "`verificationState.status` is"),
        ("run-candidate-search", {"runId": ".."}, "`runId` names a file"),
        ("log-artifact", [], "--input must be a JSON object, not a list"),
    ],
)
def test_bad_input_names_its_field_and_writes_nothing(loop, command, given, named):
    ran = loop(command, given, "--json")
    assert (ran.status, ran.out, ran.err.count("\n")) == (1, "", 1)
    assert ran.err.startswith(f"error: {command} failed: {named}")
    assert not Path("store").exists()


@pytest.mark.parametrize(
    ("line", "opening"),
    [
        ("dance", "error: cli failed: No such command"),
        ("task-end --input {}", "error: task-end failed: Missing option '--data-root'"),
        ("evaluate-packet --data-root --json", "error: evaluate-packet failed: The data root must"),
        ("task-end --data-root s", "error: task-end failed: Give one JSON object"),
        ("task-end --data-root s --input {", "error: task-end failed: This is not JSON"),
        ("task-end --data-root s --input-file no", "error: task-end failed: no: No such file"),
    ],
)
def test_a_mistake_in_the_command_line_has_the_same_opening(hornbook, line, opening):
    ran = hornbook("loop", *line.split())
    assert (ran.status, ran.out) == (1, "")
    assert ran.err.startswith(opening)


def test_no_command_lists_them(hornbook):
    assert hornbook("loop") == hornbook("loop", "help") == hornbook("loop", "--help")
    assert "run-candidate-search" in hornbook("loop").out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_input_file_is_read_however_it_was_saved(hornbook, encoding):
    text = json.dumps(memory(value="Дроби"), ensure_ascii=False, indent=1)
    Path("in.json").write_text(text, encoding, newline="\r\n")
    hornbook("loop", "promote-memory", "--data-root", "store", "--input-file", "in.json")
    assert json.loads(stored()["memory/repo-local/algebra/m1.json"]) == memory(value="Дроби")


def test_input_wins_over_its_file(ask):
    assert ask("query-history", QUERY, "--input-file", "none.json")["query"] == QUERY | {"tags": []}


def test_inspection_shows_every_record_unless_told_otherwise(ask):
    for number in range(5):
        ask("promote-memory", memory(f"m{number}"))
    for counts, shown in ({}, 5), ({"maxMemories": 2}, 2), ({"maxMemories": 0}, 0):
        inspection = ask("inspect-retrieval", QUERY | counts)["inspection"]
        assert len(inspection["selectedMemories"]) == shown


def test_a_query_with_no_time_leaves_out_what_has_expired_by_now(ask):
    ask("promote-memory", memory("gone", expiresAt="2001-01-01T00:00Z"))
    ask("promote-memory", memory("kept", expiresAt="9001-01-01T00:00Z"))
    assert [m["record"]["id"] for m in ask("query-history", QUERY)["memories"]] == ["kept"]


def test_a_checklist_does_not_grow_from_task_to_task(ask):
    ask("log-artifact", artifact(verification=["pytest -q", "ruff check ."]))
    ask("promote-memory", memory(value="npm ci comes first"))
    checklists = []
    for number, prompt in enumerate(["Fix it", "Plan the unclear part", "Fix it", "Fix it"]):
        request = REQUEST | {"taskId": f"job{number}", "prompt": prompt, "maxArtifacts": 9}
        state = ask("task-start", request)["context"]["verificationState"]
        ask("task-end", end_event(f"e{number}", taskId=f"job{number}", verificationState=state))
        checklists.append(state["checklist"])
    assert checklists[0][1:] == ["Run `pytest -q`.", "Run `ruff check .`.", "npm ci comes first."]
    assert checklists[3] == checklists[2] == checklists[0]


def test_the_built_fixtures_fit_the_built_schemas(hornbook):
    listed = json.loads(hornbook("loop", "build-fixture-artifacts", "--out", "o", "--json").out)
    assert sorted(listed["files"]) == sorted(p.as_posix()[2:] for p in Path("o").rglob("*.*"))
    authoring, canonical, *fixtures = (
        json.loads(Path("o", name).read_bytes()) for name in listed["files"] if ".json" in name
    )
    assert len(fixtures) == 2
    for fixture in fixtures:
        jsonschema.validate(fixture, canonical)
        jsonschema.validate(fixture | {"evidence": {"files": [""]}}, authoring)
        assert fixture["prompt"] in Path(f"o/fixtures/{fixture['id']}.md").read_text("utf-8")
    assert not DATA.exists()


def test_a_query_runs_through_a_link_and_loads_no_other_command(tmp_path):
    (link := tmp_path / "linked").symlink_to(Path(sys.executable).with_name("hornbook"))
    query = ["loop", "query-history", "--data-root", tmp_path, "--input", json.dumps(QUERY)]
    ran = subprocess.run([sys.executable, "-v", link, *query], capture_output=True, text=True)
    assert ran.stdout == "Top memories: none\nTop artifacts: none\n"
    loaded = set(re.findall(r"^import '([\w.]+)'", ran.stderr, re.M))
    assert "hornbook._task_memory.store" in loaded
    assert loaded.isdisjoint(
        {"hornbook._cli.run", "filelock", "hornbook_kernel.task_memory.search"}
    )
