"""The published schemas against the kernel's readers and the files that the commands write."""

import json
import sys

import jsonschema
import pytest

from hornbook import HornbookError
from hornbook._task_memory.benchmarks import bundled
from hornbook_kernel.task_memory.shapes import read
from tests.task_memory.samples import DATA, REQUEST, artifact, end_event, memory, summary
from tools import write_loop_schemas

ABSENT = object()
VALUES = [ABSENT, None, True, -1, 0, 1.5, 12.0, "", " ", "x", [], [""], ["x"], {}]
VALUES += [
    "failure",
    "user-global",
    "task-local",
    "2026-01-01T09:00+0530",
    "2026-01-01T09:00+99:99",
]


def validator(name):
    schema = json.loads((write_loop_schemas.FOLDER / f"{name}.schema.json").read_bytes())
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def is_read(shape, value):
    try:
        read(shape, value)
    except HornbookError:
        return False
    return True


def test_the_committed_schemas_are_current():
    assert list(write_loop_schemas.stale_files()) == []


def test_check_fails_until_stale_schemas_are_written_again(tmp_path, monkeypatch):
    monkeypatch.setattr(write_loop_schemas, "FOLDER", tmp_path)
    monkeypatch.setattr(sys, "argv", ["write_loop_schemas.py", "--check"])
    with pytest.raises(SystemExit, match="stale"):
        write_loop_schemas.main()
    sys.argv.pop()
    write_loop_schemas.main()
    assert write_loop_schemas.stale_files() == {}


@pytest.mark.parametrize(("name", "record"), [("artifact", artifact()), ("memory", memory())])
def test_a_schema_and_its_reader_agree_on_each_field(name, record):
    shape, schema = write_loop_schemas.SHAPES[name], validator(name)
    changed = [
        {k: v for k, v in (record | {key: value}).items() if v is not ABSENT}
        for key in shape.__annotations__
        for value in VALUES
    ]
    assert [each for each in changed if is_read(shape, each) != schema.is_valid(each)] == []


def test_what_the_commands_write_fits(ask):
    ask("promote-memory", memory())
    ask("task-end", end_event())
    ask("compact-session", summary())
    validator("packet").validate(ask("task-start", REQUEST | {"taskId": "j"})["context"]["packet"])
    ask("run-candidate-search", {"runId": "r"})
    validator("benchmarks").validate(bundled("benchmarks"))
    places = {name: f"runtime/{name}/*/*" for name in ("task-start", "task-end", "compaction")}
    places |= {"artifact": "artifacts/*/*", "memory": "memory/*/*/*", "policy": "*/r/policy.json"}
    for name, pattern in (places | {"candidate": "*/r/*/baseline/candidate.json"}).items():
        (file,) = DATA.glob(pattern)
        validator(name).validate(json.loads(file.read_bytes()))
