"""Driving programs that misbehave."""

import json
import signal
import subprocess
import sys
import time

import pytest

from hornbook._conformance import program
from hornbook._conformance.program import Program
from hornbook_kernel.errors import HornbookError
from tests.ports import unruly


def ask(port, deed="nothing", op="run", **more):
    try:
        return json.loads(port(json.dumps({"op": op, "input": {"do": deed, **more}})))["result"]
    except HornbookError as error:
        return error.message


@pytest.mark.parametrize(
    ("deed", "reason"),
    [
        ("exit", 'exited with status 1. Its standard error ended: "Out of cheese."'),
        ("crash", "was ended by signal 9"),
        ("close", "closed its standard output"),
        ("chatter", 'printed a line that cannot be read as JSON: "Listening..."'),
        ("log", "printed a line with neither `result` nor `error`"),
        ("answer another", "printed an answer with another request's `id`"),
        ("garble", "printed bytes that are not UTF-8"),
        ("flood", "and then flooded its standard output"),
        ("flood one line", "a line of over 64 MiB"),
    ],
)
def test_a_misdeed_fails_its_own_request_and_no_other(deed, reason):
    with Program(unruly.command(), 60) as port:
        assert reason in ask(port, deed)
        assert ask(port) == {"value": 3}


def test_a_program_may_log_without_end_to_standard_error():
    with Program(unruly.command(), 60) as port:
        assert ask(port, "flood stderr") == {"value": 3}


def test_a_program_that_never_reads_cannot_block_a_long_request():
    with Program("sleep 600", 0.05) as port:
        assert ask(port, text="x" * 5_000_000) == "The program gave no answer within 0.05 s."


@pytest.mark.parametrize("command", ["false", "sleep 600"])
def test_a_program_that_never_answers_gets_five_tries_and_one_for_each_other_operation(command):
    with Program(command, 0.05) as port:
        reasons = [ask(port, op=op) for op in "aaaaaaabbb"]
    asked = [not reason.startswith("This case was not run") for reason in reasons]
    assert asked == [True] * 5 + [False] * 2 + [True, False, False]


@pytest.mark.parametrize(("deed", "bound"), [("hang", "_MOST_HANGS"), ("exit", "_MOST_BREAKDOWNS")])
def test_only_the_operation_that_keeps_breaking_down_is_given_up(monkeypatch, deed, bound):
    monkeypatch.setattr(program, bound, 1)
    with Program(unruly.command(), 2) as port:
        assert ask(port, deed).startswith("The program")
        assert ask(port).startswith("This case was not run")
        assert ask(port, op="graph") == {"value": 3}


def still_running(pid_file):
    listing = ["ps", "-o", "stat=", "-p", ",".join(pid_file.read_text().split())]
    states = subprocess.run(listing, capture_output=True, text=True).stdout.split()
    return [state for state in states if not state.startswith("Z")]


def test_every_process_that_a_program_started_is_ended(tmp_path):
    with Program(unruly.command(tmp_path / "pids"), 60) as port:
        assert "exited with status 1" in ask(port, "exit")
        assert ask(port) == {"value": 3}
        assert len(still_running(tmp_path / "pids")) == 2
    assert still_running(tmp_path / "pids") == []


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_the_command_ends_the_program(tmp_path, stop):
    suite = {"suite": "run", "version": 1, "cases": [{"id": "a", "input": {"do": "hang"}}]}
    (tmp_path / "a.json").write_text(json.dumps(suite))
    pids = tmp_path / "pids"
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from hornbook._cli import main; raise SystemExit(main())"
    )
    arguments = ["conformance", "--dir", tmp_path, "--impl", unruly.command(pids)]
    with subprocess.Popen([sys.executable, "-c", script, *arguments], stderr=-1) as runner:
        while runner.poll() is None and not (pids.exists() and pids.read_text()):
            time.sleep(0.01)
        runner.send_signal(stop)
        assert runner.communicate()[1] == b""
    assert (runner.returncode, still_running(pids)) == (128 + stop, [])
