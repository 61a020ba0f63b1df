import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import pytest

from hornbook._cli.commands import COMMANDS
from hornbook._cli.printing import complain, say, say_json
from hornbook_kernel import __version__

DESCRIBE = b'{"op": "describe"}\n'


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help(hornbook, snapshot, command):
    shown = hornbook(*command.split(), "--help")
    assert (shown.status, shown.err) == (0, "")
    assert shown.out == snapshot
    assert hornbook(*command.split(), "-h") == shown


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_is_listed_in_the_words_that_open_its_own_help(hornbook, command):
    _, opening, *_ = hornbook(*command.split(), "--help").out.split("\n\n")
    assert " ".join(opening.split()) == COMMANDS[command].summary


def test_no_arguments_shows_the_help(hornbook):
    assert hornbook() == hornbook("--help")


def test_version(hornbook):
    assert vars(hornbook("--version")) == {
        "status": 0,
        "out": f"hornbook {__version__}\n",
        "err": "",
    }


# A group's help loads every command's module.
@pytest.mark.parametrize("words", [["--help"], ["loop", "--help"]])
def test_help_loads_nothing_heavy(words):
    script = f"import sys, hornbook._cli as cli; cli.main({words}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"httpx", "jsonschema", "rich", "hornbook_kernel.steps"}.isdisjoint(loaded)


@pytest.mark.parametrize(
    ("arguments", "cause", "help_for"),
    [
        (["teleport"], "teleport", "hornbook"),
        (["--colour"], "--colour", "hornbook"),
        (["validate"], "Missing argument", "hornbook validate"),
        (["validate", "--colour", "a.json"], "--colour", "hornbook validate"),
        (["kernel", "extra"], "extra", "hornbook kernel"),
    ],
)
def test_a_usage_mistake_is_named_and_exits_with_1(hornbook, arguments, cause, help_for):
    refused = hornbook(*arguments)
    assert (refused.status, refused.out) == (1, "")
    message, advice = refused.err.splitlines()
    assert cause in message
    assert advice == f"See `{help_for} --help`."


def test_a_fault_of_our_own_shows_no_traceback_and_none_of_its_data(hornbook, monkeypatch):
    def broken() -> None:
        raise KeyError("a learner's words")

    monkeypatch.setattr("hornbook._cli.kernel.kernel", broken)
    failed = hornbook("kernel")
    assert failed.status == 1
    assert "KeyError" in failed.err
    assert "learner" not in failed.err
    assert len(failed.err.splitlines()) == 1


def test_control_characters_cannot_command_a_terminal(capsys):
    say("a\x1b[2Jb\x9b\rc\td\r\n")
    complain("\x07")
    assert capsys.readouterr() == ("a\\u001b[2Jb\\u009b\\u000dc\td\r\n\n", "\\u0007\n")


def test_printed_json_keeps_its_meaning(capsys):
    say_json(["\x1b\x7f\x9b\r é"])
    assert json.loads(capsys.readouterr().out) == ["\x1b\x7f\x9b\r é"]


def test_output_is_utf8_whatever_the_locale_and_survives_half_a_pair(program, tmp_path):
    case = {"id": "12 ÷ 4 → \ud83d"}
    (tmp_path / "a.json").write_text(json.dumps({"suite": "x", "version": 1, "cases": [case]}))
    ended = subprocess.run(
        [*program, "conformance", "--json", "--dir", tmp_path],
        env=os.environ | {"PYTHONIOENCODING": "cp1252", "LC_ALL": "C"},
        capture_output=True,
    )
    assert "12 ÷ 4 →".encode() in ended.stdout
    assert json.loads(ended.stdout.decode("utf-8"))["cases"][0]["id"] == case["id"]


def test_a_closed_pipe_ends_quietly(program):
    with subprocess.Popen([*program, "kernel"], stdin=PIPE, stdout=PIPE, stderr=PIPE) as process:
        process.stdout.close()
        process.stdin.write(DESCRIBE)
        process.stdin.close()
        assert process.stderr.read() == b""
    assert process.returncode == 1


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="only Linux has a device that is full")
def test_a_full_disk_is_one_message(program):
    with Path("/dev/full").open("wb") as full:
        ended = subprocess.run([*program, "--version"], stdout=full, stderr=PIPE, text=True)
    assert ended.returncode == 1
    assert ended.stderr == "Cannot write output: No space left on device.\n"


def test_ctrl_c_ends_quietly(program):
    with subprocess.Popen(
        [*program, "kernel"],
        stdin=PIPE,
        stdout=PIPE,
        stderr=PIPE,
        # A shell starts its background jobs with Ctrl-C ignored, which a child inherits.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(DESCRIBE)
        process.stdin.flush()
        assert "result" in json.loads(process.stdout.readline())
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == b""
    assert process.returncode == 130
