import shutil
import warnings
from contextlib import ExitStack, closing

import pytest
from starlette.testclient import TestClient

from hornbook._store import Store
from hornbook.server.app import Server
from hornbook.server.mode import FOR_A_CLASS
from hornbook.server.settings import Settings
from hornbook.testing import ScriptedModel
from tests.server.console.stores import one_postgres, store  # noqa: F401
from tests.server.console.teachers import TOKEN, Teacher


@pytest.fixture(scope="session")
def empty_data(tmp_path_factory):
    """A data folder with its tables made, which is quicker to copy than to make again."""
    with closing(Store.open(folder := tmp_path_factory.mktemp("empty"))):
        return folder


@pytest.fixture
def model():
    return ScriptedModel()


@pytest.fixture
def start(tmp_path, model, empty_data):
    """Start a server, on SQLite unless a store is named, and give a client."""
    shutil.copytree(empty_data, tmp_path / "data")
    with ExitStack() as running:

        def start(*paths, mode=FOR_A_CLASS, **settings):
            usual = {"token": TOKEN, "data_dir": tmp_path / "data", "services": {"chat": model}}
            app = Server(paths, Settings(**usual | settings), warnings.warn, mode).app
            client = TestClient(app, "http://localhost", client=("127.0.0.1", 1))
            return running.enter_context(client)

        yield start


@pytest.fixture
def teacher(start):
    return Teacher(start())


@pytest.fixture
def on_either(start, store):  # noqa: F811
    """A teacher, once on each database."""
    return Teacher(start(**store))
