import json

import pytest

from tests.cli.conftest import hornbook, program, save, serve

__all__ = ["hornbook", "program", "save", "serve"]


@pytest.fixture
def loop(hornbook):
    """Run a loop command on the store `store`, with this input."""

    def run(command, given, *flags):
        text = json.dumps(given)
        return hornbook("loop", command, "--data-root", "store", "--input", text, *flags)

    return run


@pytest.fixture
def ask(loop):
    """The same with --json, which must succeed. Gives the result."""

    def run(command, given, *flags):
        ran = loop(command, given, "--json", *flags)
        assert (ran.status, ran.out.count("\n")) == (0, 1), ran.err
        return json.loads(ran.out)

    return run
