import os
import shutil
from pathlib import Path

import pytest

from hornbook._wasm.bundle import write_bundle
from tests.chromium import browser  # noqa: F401
from tests.needs import missing


@pytest.fixture(scope="session")
def pyodide():
    """The folder of npm's pyodide package."""
    folder = Path(__file__).parents[2] / "bindings/wasm/node_modules/pyodide"
    if not (folder.is_dir() and shutil.which("node")):
        missing("the browser bundle needs node and npm's pyodide: run `make wasm`")
    return folder


@pytest.fixture(scope="session")
def bundle(pyodide, tmp_path_factory):
    """A built bundle, precompiled if PYODIDE_PYTHON names a Python that can."""
    folder = tmp_path_factory.mktemp("bundle")
    write_bundle(folder, pyodide, os.environ.get("PYODIDE_PYTHON"))
    return folder
