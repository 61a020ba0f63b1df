import json
import sys
from types import SimpleNamespace

import pytest

from hornbook.cli import main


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
    return [sys.executable, "-c", "from hornbook.cli import main; raise SystemExit(main())"]


@pytest.fixture
def save(tmp_path):
    """Write JSON to a file in the folder where commands run."""

    def write(name, data):
        (tmp_path / name).write_text(json.dumps(data), encoding="utf-8")
        return name

    return write
