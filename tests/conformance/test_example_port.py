"""The JavaScript port in examples/port meets its level and keeps to the protocol."""

import json
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from hornbook._cli import main
from hornbook_kernel import call
from tests.needs import missing

PORT = Path(__file__).parents[2] / "examples" / "port" / "port.mjs"


@pytest.fixture
def port():
    node = shutil.which("node")
    if not node:
        missing("node is not installed")
    return [node, str(PORT)]


def ask(port, *lines):
    done = subprocess.run(port, input="\n".join(lines).encode(), capture_output=True, check=True)
    return [json.loads(line) for line in done.stdout.decode("ascii").splitlines()]


def test_the_port_meets_the_verdicts_level(port, capsys):
    level = ["--level", "verdicts", "--require", "verdicts"]

    assert main(["conformance", "--impl", shlex.join(port), *level]) == 0
    assert "Levels reached: protocol, verdicts" in capsys.readouterr().out


@pytest.mark.parametrize("length", [998, 999, 1000])
def test_the_port_cuts_a_reason_as_the_kernel_does(port, length):
    line = json.dumps({"op": "vetting", "input": {"reviewer": "n" * length + "😀!"}, "id": 1})

    assert ask(port, line) == [json.loads(call(line))]


def test_the_port_refuses_what_it_cannot_answer_and_goes_on(port):
    answers = ask(port, "{", "null", '{"op": "graph"}')

    codes = [answer["error"]["code"] for answer in answers]
    assert codes == ["bad_request", "bad_request", "unknown_operation"]
