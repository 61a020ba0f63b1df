"""The browser bundle under node: the same bytes as CPython, and the module that drives it."""

import json
import os
import subprocess
import zipfile
from pathlib import Path

import pytest

import hornbook_kernel
from hornbook import HornbookError
from hornbook._wasm.bundle import write_bundle
from tests.needs import missing

ROOT = Path(__file__).parents[2]
HERE = Path(__file__).parent
ODD_LINES = [b"", b"\xff{", b"[" * 100_000, b'{"op": "describe", "id": "\xc3\xa9"}']


def every_case():
    for path in sorted((ROOT / "conformance").glob("*.json")):
        suite = json.loads(path.read_bytes())
        for case in (case for case in suite["cases"] if "session" not in case):
            yield json.dumps(
                {"op": suite["suite"], "id": case["id"], "input": case["input"]}
            ).encode()


def test_every_case_and_odd_line_gets_the_very_answer_that_cpython_gives(bundle):
    lines = [*ODD_LINES, *every_case()]
    adapter = ["node", ROOT / "bindings/wasm/adapter.mjs", bundle]

    ran = subprocess.run(adapter, input=b"\n".join(lines), capture_output=True, check=True)

    answers = zip(lines, ran.stdout.decode("ascii").splitlines(), strict=True)
    assert [answer[:200] for line, answer in answers if answer != hornbook_kernel.call(line)] == []


def test_the_module_drives_runs(bundle):
    ran = subprocess.run(["node", HERE / "module.test.mjs", bundle], capture_output=True, text=True)

    assert ran.returncode == 0, ran.stdout + ran.stderr


def suffixes(bundle):
    with zipfile.ZipFile(bundle / "kernel.zip") as archive:
        return {Path(name).suffix for name in archive.namelist()} & {".py", ".pyc"}


def test_a_python_of_pyodides_version_precompiles_the_bundle(bundle):
    if "PYODIDE_PYTHON" not in os.environ:
        missing("PYODIDE_PYTHON does not name a Python to precompile with")

    assert suffixes(bundle) == {".pyc"}


def test_without_one_the_bundle_holds_sources_and_says_so(pyodide, tmp_path):
    note = write_bundle(tmp_path, pyodide, "no-such-python")

    assert (suffixes(tmp_path), "holds sources" in note) == ({".py"}, True)


def test_a_folder_that_is_not_pyodide_is_named(tmp_path):
    with pytest.raises(HornbookError, match="npm's pyodide"):
        write_bundle(tmp_path / "out", tmp_path)
