"""Whatever a flag saves is there whole or not at all."""

import errno
import os
from pathlib import Path

import pytest

from hornbook._store import Store, evidence
from tests.cli.every_command import command_of, model, path_options, run, samples, write_samples
from tests.disks import fail_once, snapshot
from tests.zips import write_zip

PAID_FOR = [
    "run plain.json --input hi --record out/file",
    "check --reply Hello --model reviewer --record out/file",
    "chat plain.json --conversation out/file < messages.txt",
    "test plain.json cases.json --judge-model judge --junit out/file",
    "test plain.json cases.json --judge-model judge --html --out out/file",
    "draft-tests teaching.json --model drafter --out out/file",
]
OUTPUTS = [
    *PAID_FOR,
    "tests-from-records class --out out/file",
    "measure class --csv out/file.csv",
    "xapi class --home-page https://school.example --out out/file",
    "view class --out out/file",
    "graph plain.json --out out/file",
    "misconceptions adding fractions --pick 1 --out out/file",
    "component guidance.json --pick 1 --out out/file",
    "resources use gsm8k --from download --out out/file",
    "conformance --dir suites --known-failures known.txt --junit out/file",
    "conformance --dir suites --known-failures known.txt --html out/file",
    "conformance --level protocol --claim out/file",
    "conformance --level protocol --badge out/file",
    "conformance --export out/empty",
    "records export --data-dir data --out out/empty",
    "skills --force --out out/folder",
    "deploy python plain.json --force --out out/folder",
    "knowledge refresh package.json --out out/folder",
    "loop build-fixture-artifacts --out out/folder",
    "try --pyodide pyodide --export out/folder",
]
CHOICES = {"--task", "--json-replies", "--on-unverified", "--store", "--tool-calls"}
READ_ONLY = {
    *("--activities", "--base", "--component", "--context", "--fixtures", "--from", "--input"),
    *("--input-file", "--judge-component", "--knowledge", "--known-failures", "--models"),
    "--prices",
    *(
        "--concern-phrases",
        "--history",
        "--policy",
        "--pyodide",
        "--records",
        "--teaching",
        "--against",
        "--sets",
        "--run",
    ),
}
# These gain one whole entry at a time, which the tests of each store show.
STORES = {"--data-dir", "--data-root", "--dir", "--log-to", "--media-dir", "--memory-dir"}


def flag_of(line):
    words = line.split()
    return command_of(line), next(words[n - 1] for n, w in enumerate(words) if w.startswith("out/"))


def test_every_flag_that_names_a_path_is_tried_here_or_saves_no_result():
    others = CHOICES | READ_ONLY | STORES
    saving = {(name, flag) for name, flag in path_options() if flag not in others}
    # `--csv` takes no value: its file is among the arguments.
    assert saving | {("measure", "--csv")} == set(map(flag_of, OUTPUTS))


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """A folder of everything that the lines read, and the endpoint."""
    folder = tmp_path_factory.mktemp("inputs")
    with model() as endpoint, pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        write_samples(samples(endpoint.url) | _PYODIDE)
        write_zip("pyodide/python_stdlib.zip", [])
        _keep_two_activities("data")
        yield folder, endpoint


@pytest.mark.parametrize("line", OUTPUTS, ids=lambda line: " ".join(flag_of(line)))
def test_a_full_disk_or_ctrl_c_leaves_nothing_half_written(line, inputs, tmp_path, monkeypatch):
    folder, endpoint = inputs
    monkeypatch.chdir(folder)
    command = line.replace("out/", f"{tmp_path.as_posix()}/")

    def run_failing(failure, after_moving):
        with monkeypatch.context() as patch:
            fail_once(patch, failure, lambda place: _is_seen_in(tmp_path, place), after_moving)
            return run(command, endpoint)

    full = run_failing(OSError(errno.ENOSPC, "No space left"), after_moving=False)
    assert (full.status, snapshot(tmp_path)) == (1, {})
    assert f"{tmp_path.as_posix()}/" in full.err
    assert "No space left" in full.err

    assert run(command, endpoint).status == 0
    whole = snapshot(tmp_path)
    _make_old(tmp_path, emptied="out/empty" in line)
    old = snapshot(tmp_path)

    assert run_failing(KeyboardInterrupt(), after_moving=True).status == 130
    left = snapshot(tmp_path)
    is_new = left.keys() == whole.keys() and not any(map(_is_old, left.values()))
    assert left == old or is_new


@pytest.mark.parametrize("place", ["class", "plain.json/file"], ids=["folder", "under-a-file"])
@pytest.mark.parametrize("line", PAID_FOR, ids=lambda line: " ".join(flag_of(line)))
def test_a_place_that_cannot_be_written_is_refused_before_a_model_is_called(
    line, place, inputs, monkeypatch
):
    folder, endpoint = inputs
    monkeypatch.chdir(folder)

    ran = run(line.replace("out/file", place), endpoint)

    assert (ran.status, ran.sent) == (1, [])
    assert ran.err.startswith(f"{place}: ")


_OLD = b"\n \t\n"
_PYODIDE = {
    f"pyodide/{name}": '{"info": {"python": "0.0.0"}}'
    for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
}


def _is_seen_in(folder, place):
    """Whether this is part of the output, and not of a hidden draft."""
    parts = place.relative_to(folder).parts if place.is_relative_to(folder) else ["."]
    return not parts[0].startswith(".") and not any(part.endswith(".tmp") for part in parts)


def _make_old(folder, emptied):
    """Mark each file with white space, which leaves JSON readable; or else remove it."""
    for path in sorted(folder.rglob("*"), reverse=True):
        if not emptied and path.is_file():
            path.write_bytes(path.read_bytes() + _OLD)
        elif emptied and path.parent != folder:
            (os.rmdir if path.is_dir() else os.unlink)(path)


def _is_old(content):
    return content is not None and content.endswith(_OLD)


def _keep_two_activities(folder):
    store = Store.open(Path(folder))
    for place in ("one", "two"):
        store.run_now(evidence.add, [evidence.Evidence.record(place, "ada", None)])
    store.close()
