"""A built wheel holds the data that a checkout reaches through links."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=PROJECT, check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as archive:
        yield archive


@pytest.mark.parametrize(
    ("source", "packaged"),
    [
        ("schemas", "hornbook_kernel/schemas"),
        ("spec/concerns", "hornbook_kernel/spec/concerns"),
        ("spec/answers", "hornbook_kernel/spec/answers"),
        ("spec/moments", "hornbook_kernel/spec/moments"),
        ("conformance", "hornbook/_data/conformance"),
        ("examples", "hornbook/_data/examples"),
        ("spec", "hornbook/_data/spec"),
        ("kernel/hornbook_kernel/wording", "hornbook_kernel/wording"),
    ],
)
def test_each_data_folder_is_whole_and_there_once(wheel, source, packaged):
    folder = PROJECT / source
    paths = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    expected = sorted(f"{packaged}/{path.relative_to(folder).as_posix()}" for path in paths)
    assert any(name.endswith(".json") for name in expected)
    assert sorted(name for name in wheel.namelist() if name.startswith(f"{packaged}/")) == expected


def test_both_packages_are_marked_as_typed(wheel):
    assert {"hornbook/py.typed", "hornbook_kernel/py.typed"} <= set(wheel.namelist())
