import json
import re
from pathlib import Path

import pytest

from tools.check_suite_version import version_faults

CASE = {"id": "a", "rules": ["EXPR-1"], "input": {"expression": "1"}, "expect": {"value": 1}}


def test_the_suites_version_covers_their_cases():
    assert list(version_faults(Path(__file__).parents[2] / "conformance")) == []


def write_cases(folder, *cases):
    (folder / "a.json").write_text(
        json.dumps({"suite": "expressions", "version": 1, "cases": cases})
    )


def release(folder, version=None):
    """Do what the tool says to do, and give the version that it asked for."""
    [advice] = version_faults(folder)
    entry = advice.partition("\n\n")[2]
    asked = re.match(r"## (\S+)", entry)[1]
    changelog = folder / "CHANGELOG.md"
    changelog.write_text(f"{entry.replace(asked, version or asked)}\n\n{changelog.read_text()}")
    (folder / "VERSION").write_text(version or asked)
    return asked


@pytest.fixture
def released(tmp_path):
    (tmp_path / "CHANGELOG.md").touch()
    write_cases(tmp_path, CASE)
    assert release(tmp_path) == "1.0.0"
    return tmp_path


@pytest.mark.parametrize(
    ("cases", "version"),
    [
        ([CASE | {"expect": {"value": 2}}], "2.0.0"),
        ([CASE, CASE | {"id": "b", "input": {"expression": "0 + 1"}}], "2.0.0"),
        ([CASE | {"id": "one", "description": "One is one."}], "1.1.0"),
        ([CASE, CASE | {"id": "b", "tags": ["wording"]}], "1.1.0"),
    ],
)
def test_a_change_needs_the_version_that_the_policy_gives(released, cases, version):
    write_cases(released, *cases)

    assert release(released) == version
    assert list(version_faults(released)) == []


@pytest.mark.parametrize("version", ["1.0.0", "1.1.0"])
def test_a_version_that_is_raised_too_little_is_refused(released, version):
    write_cases(released, CASE | {"expect": {"value": 2}})
    release(released, version)

    [fault] = version_faults(released)
    assert fault.startswith(f"{version} does not raise 1.0.0")


def test_the_version_file_must_agree_with_the_changelog(released):
    (released / "VERSION").write_text("1.0.1")

    assert list(version_faults(released)) == [
        "VERSION says 1.0.1, but the changelog's newest is 1.0.0."
    ]
