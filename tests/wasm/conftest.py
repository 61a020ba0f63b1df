import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest

from hornbook._cli import main
from hornbook._wasm.bundle import write_bundle
from tests.chromium import PATIENCE_MS, browser  # noqa: F401
from tests.needs import missing
from tests.wasm.sites import BASE, Visit, go, static_site

# The browser's fixture is imported.
# ruff: noqa: F811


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


@pytest.fixture(scope="session")
def folder(pyodide, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    assert main(["try", "--export", str(folder), "--base", BASE, "--pyodide", str(pyodide)]) == 0
    return folder


@pytest.fixture(scope="session")
def origin(folder):
    with static_site(folder, base=BASE) as origin:
        yield origin


@pytest.fixture
def new_visit(browser):
    with ExitStack() as contexts:
        yield lambda url: Visit(contexts.enter_context(browser.new_context()), url)


@pytest.fixture(scope="module")
def long_visit(browser, origin):
    """Most tests share one visit, since the engine takes seconds to start."""
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        yield Visit(context, f"{origin}{BASE}")


@pytest.fixture
def visit(long_visit):
    long_visit.asked.clear()
    long_visit.errors.clear()
    go(long_visit.page, "Tutor")
    long_visit.page.select_option("#lesson", index=0)
    return long_visit


@pytest.fixture
def page(visit, origin):
    yield visit.page
    assert (visit.asked_outside(origin), visit.errors) == ([], [])
