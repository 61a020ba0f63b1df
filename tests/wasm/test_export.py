"""What `hornbook try` writes, and what it refuses to."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from hornbook._cli import main

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"


@pytest.fixture
def export(pyodide, tmp_path, monkeypatch):
    # Precompiling is slow, and is not what these tests are about.
    monkeypatch.setenv("PYODIDE_PYTHON", "no-such-python")
    site = ["--export", str(tmp_path / "site"), "--pyodide", str(pyodide)]
    return lambda *more: main(["try", *site, *map(str, more)])


@pytest.fixture
def own_package(tmp_path):
    package = json.loads((EXAMPLES / "fractions-practice.json").read_bytes())
    package |= {"guide": "PRIVATE", "notes": ["PRIVATE"], "attribution": ["By a friend"]}
    package["course"]["activities"][0]["teaching"]["watch_for"] = "PRIVATE"
    package["question_sets"][1]["items"][0]["answer"]["accept"] = ["PRIVATE"]
    (tmp_path / "own.json").write_text(json.dumps(package))
    return tmp_path / "own.json"


def test_a_package_of_ones_own_needs_publish_answers(export, own_package, tmp_path, capsys):
    assert export(EXAMPLES / "research-desk.json", own_package) == 1

    message = capsys.readouterr().err
    assert ("own.json" in message, "--publish-answers" in message) == (True, True)
    assert not (tmp_path / "site").exists()


def test_only_what_a_turn_needs_is_published(export, own_package, tmp_path):
    agent = EXAMPLES / "components/agent.json"

    assert export(own_package, agent, "--publish-answers") == 0

    published = (tmp_path / "site/lessons.json").read_text()
    own, other = json.loads(published)
    assert "PRIVATE" not in published
    assert (len(own["questions"]), own["credits"]) == (10, ["By a friend"])
    assert other["title"] == json.loads(agent.read_bytes())["name"]
    assert 'src="start.js"' in (tmp_path / "site/index.html").read_text("utf-8")


def test_an_invalid_package_is_refused_with_its_errors(export, own_package, capsys):
    own_package.write_text(own_package.read_text().replace('"minutes": 25', '"minutes": "x"'))

    assert export(own_package, "--publish-answers") == 1
    assert "activities[0].minutes" in capsys.readouterr().err


@pytest.mark.parametrize("base", ["demo", "//example.org", "/a/../b", '/"><b>', ""])
def test_a_base_must_be_a_plain_path(export, base, capsys):
    assert export("--base", base) == 1
    assert "--base must be a path" in capsys.readouterr().err


def test_an_installed_wheel_exports_once_it_is_told_where_pyodide_is(pyodide, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    env = os.environ | {"PYTHONPATH": "installed", "PYODIDE_PYTHON": "no-such-python"}

    def export(*more):
        program = "import sys, hornbook._cli; sys.exit(hornbook._cli.main())"
        command = [sys.executable, "-c", program, "try", "--export", "site", *more]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    assert "npm install pyodide" in export().stderr
    assert export("--pyodide", pyodide).stderr == ""
    for name in ("tutor.mjs", "page.css", "spec/runs.html", "suites.json", "hornbook/kernel.zip"):
        assert (tmp_path / "site" / name).is_file()
