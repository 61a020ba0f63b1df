"""The researcher's tutorial, followed in a shell with only the installed wheel."""

import csv
import json
import os
import subprocess

from tests.manual.test_authoring import install, steps_of
from tests.manual.test_pages import ROOT


def test_the_tutorial_works_from_top_to_bottom(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    environment = {"PATH": f"{install(tmp_path / 'venv')}:{os.defpath}"}

    for commands, shown in steps_of("docs/researchers/tutorial.md"):
        done = subprocess.run(
            ["sh", "-ec", commands], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        assert set(shown.splitlines()) <= set(done.stdout.splitlines())

    table = (tmp_path / "class.csv").read_text("utf-8-sig")
    assert len(list(csv.DictReader(table.splitlines()))) == 12
    assert "Sent back" in (tmp_path / "class.html").read_text("utf-8")
    assert json.loads((tmp_path / "statements.json").read_bytes())
