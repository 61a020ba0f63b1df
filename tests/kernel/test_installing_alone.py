"""The kernel builds and runs with nothing of the binding."""

import json
import shutil
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
KERNEL = PROJECT / "kernel"


def build(folder, target, out):
    command = [sys.executable, "-m", "hatchling", "build", "--target", target, "--directory", out]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return next(out.iterdir())


def package_files(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if name.startswith("hornbook_kernel/")]
        assert len(names) == len(set(names))
        return {name: archive.read(name) for name in names}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build(KERNEL, "wheel", tmp_path_factory.mktemp("dist"))


def test_it_holds_what_the_whole_project_bundles(wheel, tmp_path):
    assert package_files(wheel) == package_files(build(PROJECT, "wheel", tmp_path))


def test_an_sdist_builds_the_same_wheel(wheel, tmp_path):
    with tarfile.open(build(KERNEL, "sdist", tmp_path / "sdist")) as archive:
        archive.extractall(tmp_path / "source", filter="data")

    rebuilt = build(next((tmp_path / "source").iterdir()), "wheel", tmp_path / "dist")

    assert package_files(rebuilt) == package_files(wheel)


def test_a_clone_without_links_builds_the_same_wheel(wheel, tmp_path):
    for name in ("kernel", "schemas", "spec"):
        shutil.copytree(PROJECT / name, tmp_path / name, symlinks=True)
    for link in [path for path in (tmp_path / "kernel").rglob("*") if path.is_symlink()]:
        target = link.readlink().as_posix()
        link.unlink()
        link.write_text(target)

    rebuilt = build(tmp_path / "kernel", "wheel", tmp_path / "dist")

    assert package_files(rebuilt) == package_files(wheel)


def test_it_asks_for_the_same_versions_as_the_whole_project():
    whole, alone = (
        tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]
        for folder in (PROJECT, KERNEL)
    )

    needs = {*alone["dependencies"], *alone["optional-dependencies"]["fast"]}
    assert needs <= set(whole["dependencies"])


def test_the_module_speaks_the_line_protocol(wheel, tmp_path):
    shutil.unpack_archive(wheel, tmp_path, "zip")
    teaching = {"kind": "teaching", "document": {"help": "hints"}}
    lines = [
        json.dumps({"id": "÷", "op": "expressions", "input": {"expression": "1 + 2"}}),
        "not JSON",
        json.dumps({"op": "formats", "input": teaching}),
    ]

    # The current folder comes first on the path, so the unpacked wheel is what runs.
    ran = subprocess.run(
        [sys.executable, "-m", "hornbook_kernel"],
        input="\n".join(lines).encode(),
        cwd=tmp_path,
        capture_output=True,
        check=True,
    )

    total, refusal, validation = map(json.loads, ran.stdout.splitlines())
    assert total == {"id": "÷", "result": {"value": 3}}
    assert refusal["error"]["code"] == "bad_request"
    assert validation["result"]["valid"] is False
