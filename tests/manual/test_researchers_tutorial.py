"""The researcher's tutorial, followed in a shell with only the installed wheel."""

import csv
import json
import os
import subprocess

from tests.manual.test_pages import ROOT
from tests.manual.tutorials import steps_of, tutorial_for


def test_the_tutorial_works_from_top_to_bottom(installed, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    environment = {"PATH": f"{installed}:{os.defpath}"}

    for step in steps_of(tutorial_for("researchers")):
        done = subprocess.run(
            ["sh", "-ec", step.code], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        assert set(step.shown.splitlines()) <= set(done.stdout.splitlines())

    table = (tmp_path / "class.csv").read_text("utf-8-sig")
    assert len(list(csv.DictReader(table.splitlines()))) == 12
    assert "Sent back" in (tmp_path / "class.html").read_text("utf-8")
    assert json.loads((tmp_path / "statements.json").read_bytes())
