import json
import socket
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from hornbook._cli import main
from tests.endpoint import Endpoint


@pytest.fixture
def hornbook(capsys, monkeypatch, tmp_path):
    """Run a command line in an empty folder; gives its `status`, `out` and `err`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture
def program():
    """The start of a command line that runs `hornbook` as a process of its own."""
    return [sys.executable, "-c", "from hornbook._cli import main; raise SystemExit(main())"]


@pytest.fixture
def save(tmp_path):
    """Write JSON to a file in the folder where commands run."""

    def write(name, data):
        (tmp_path / name).write_text(json.dumps(data), encoding="utf-8")
        return name

    return write


@pytest.fixture
def serve(monkeypatch):
    """Start an endpoint with these replies, and point the commands at it."""
    with ExitStack() as running:

        def start(*replies, **options):
            endpoint = running.enter_context(Endpoint(*replies, **options))
            monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
            return endpoint

        yield start


@pytest.fixture
def unreachable(monkeypatch):
    """Point the commands at a loopback port that is ours and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{held.getsockname()[1]}/v1"
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        yield url
