import json
from pathlib import Path

import pytest

from tools.register_ids import register_ids


def test_every_id_is_registered_and_none_is_reused():
    assert register_ids(Path(__file__).parents[2], check=True) == []


@pytest.fixture
def project(tmp_path):
    def having(rule, case):
        suite = {"suite": "run", "version": 1, "cases": [{"id": case}]}
        for name, text in {"spec/a.md": f"**{rule}** So.", "conformance/a.json": suite}.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text if isinstance(text, str) else json.dumps(text))
        return tmp_path

    return having


def test_a_check_names_the_ids_that_came_or_went(project):
    register_ids(project("A-1", "x"))
    faults = register_ids(project("A-1", "y"), check=True)
    assert [fault.split()[0] for fault in faults] == ["run/x", "run/y"]


@pytest.mark.parametrize("check", [True, False])
def test_a_retired_id_cannot_come_back(project, tmp_path, check):
    for rule, case in [("A-1", "x"), ("A-2", "y"), ("A-2", "y")]:
        assert register_ids(project(rule, case)) == []
    assert register_ids(project("A-1", "x"), check) == [
        "A-1 is retired. Choose a new id.",
        "run/x is retired. Choose a new id.",
    ]
    kept = (tmp_path / "conformance/ids.txt").read_text().splitlines()[1:]
    assert kept == ["retired A-1", "A-2", "retired run/x", "run/y"]
